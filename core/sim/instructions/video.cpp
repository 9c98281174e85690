// The video instructions behind the SIMD intrinsics (__vsadu4 and its kin), and the shifts that CUB
// uses. Operands that select a byte or a half are not supported.
#include "core/sim/instructions/lanewise.h"
#include "core/sim/instructions/table.h"

namespace warpglass::sim {
namespace {
namespace video {

struct Operation {
    std::string_view name;
    s64 (*apply)(s64, s64);
};

constexpr std::array<Operation, 14> operations{{
    {"vadd", [](s64 a, s64 b) { return a + b; }},
    {"vsub", [](s64 a, s64 b) { return a - b; }},
    {"vavrg", [](s64 a, s64 b) { return (a + b + (a + b >= 0 ? 1 : 0)) >> 1; }},
    {"vabsdiff", [](s64 a, s64 b) { return std::max(a - b, b - a); }},
    {"vmin", [](s64 a, s64 b) { return std::min(a, b); }},
    {"vmax", [](s64 a, s64 b) { return std::max(a, b); }},
    {"vshl",
     [](s64 a, s64 b) { return static_cast<s64>(static_cast<u64>(a) << std::min<u64>(b, 32)); }},
    {"vshr", [](s64 a, s64 b) { return a >> std::min<u64>(b, 32); }},
    {"eq", [](s64 a, s64 b) { return s64{a == b}; }},
    {"ne", [](s64 a, s64 b) { return s64{a != b}; }},
    {"lt", [](s64 a, s64 b) { return s64{a < b}; }},
    {"le", [](s64 a, s64 b) { return s64{a <= b}; }},
    {"gt", [](s64 a, s64 b) { return s64{a > b}; }},
    {"ge", [](s64 a, s64 b) { return s64{a >= b}; }},
}};

// It reaches the lanes as a wide row.
struct Form {
    std::uint8_t operation = 0;
    std::uint8_t part_bits = 0;
    bool signed_result = false;
    bool signed_a = false;
    bool signed_b = false;
    bool saturates = false;
    bool accumulates = false;
    bool unused = false;
};

u32 apply(u32 a, u32 b, u32 c, u64 packed_form) {
    const auto form = std::bit_cast<Form>(packed_form);
    const s64 mask = (s64{1} << form.part_bits) - 1;
    const s64 sign = mask / 2 + 1;
    const auto part = [&](u32 whole, unsigned shift, bool is_signed) {
        const s64 bits = whole >> shift & mask;
        return is_signed ? (bits ^ sign) - sign : bits;
    };
    u32 result = form.accumulates ? c : 0;
    for (unsigned shift = 0; shift < 32; shift += form.part_bits) {
        s64 value = operations[form.operation].apply(part(a, shift, form.signed_a),
                                                     part(b, shift, form.signed_b));
        if (form.saturates) {
            value = form.signed_result ? std::clamp(value, -sign, sign - 1)
                                       : std::clamp<s64>(value, 0, mask);
        }
        result += static_cast<u32>(form.accumulates ? value : (value & mask) << shift);
    }
    return result;
}

void lower_video(Lowering& l) {
    const std::string_view opcode = l.instruction().opcode();
    const bool compares = opcode.starts_with("vset");
    const auto* operation =
        std::find_if(operations.begin(), operations.end(), [&](const Operation& each) {
            return compares ? l.has(each.name) : opcode.starts_with(each.name);
        });
    if (operation == operations.end()) {
        throw NotSupported{};
    }
    const unsigned parts = opcode.ends_with('4') ? 4 : (opcode.ends_with('2') ? 2 : 1);
    const Form form{static_cast<std::uint8_t>(operation - operations.begin()),
                    static_cast<std::uint8_t>(32 / parts),
                    ptx::is_signed(l.type()),
                    ptx::is_signed(l.type(compares ? 0 : 1)),
                    ptx::is_signed(l.type(compares ? 1 : 2)),
                    l.has("sat"),
                    l.has("add")};
    const Value c = form.accumulates ? l.source(3) : l.code().narrow(0);
    l.result(compute_each<apply>(l.code(), l.source(1), l.source(2), c,
                                 l.code().wide(std::bit_cast<u64>(form))));
}

} // namespace video
} // namespace

InstructionRows video_instructions() {
    InstructionRows rows;
    for (const std::string_view opcode :
         {"vadd",  "vsub",   "vabsdiff",  "vmin",      "vmax",  "vshl",  "vshr",  "vset",
          "vadd2", "vsub2",  "vavrg2",    "vabsdiff2", "vmin2", "vmax2", "vset2", "vadd4",
          "vsub4", "vavrg4", "vabsdiff4", "vmin4",     "vmax4", "vset4"}) {
        rows.push_back({opcode, video::lower_video, "sat add clamp eq ne lt le gt ge"});
    }
    return rows;
}

} // namespace warpglass::sim

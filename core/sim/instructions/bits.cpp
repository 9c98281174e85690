// The integer instructions that count, find and move bits.
#include "core/sim/instructions/lanewise.h"
#include "core/sim/instructions/table.h"

namespace warpglass::sim {
namespace {
namespace bits {

template <typename T> constexpr u32 bit_count = 8 * sizeof(T);

template <typename T> T low_bits(u32 count) {
    return count >= bit_count<T> ? ~T{0} : (T{1} << count) - 1;
}

template <typename T> u32 population(T a) {
    return static_cast<u32>(std::popcount(a));
}
template <typename T> u32 leading_zeros(T a) {
    return static_cast<u32>(std::countl_zero(a));
}

template <typename T> T reversed(T a) {
    u64 all = __builtin_bswap64(a);
    all = (all & 0x0f0f0f0f0f0f0f0fU) << 4U | (all >> 4U & 0x0f0f0f0f0f0f0f0fU);
    all = (all & 0x3333333333333333U) << 2U | (all >> 2U & 0x3333333333333333U);
    all = (all & 0x5555555555555555U) << 1U | (all >> 1U & 0x5555555555555555U);
    return static_cast<T>(all >> (64 - bit_count<T>));
}

template <typename T> u32 highest_bit(T a, u32 is_signed, u32 as_shift) {
    const T magnitude = is_signed != 0 && a >> (bit_count<T> - 1) != 0 ? ~a : a;
    if (magnitude == 0) {
        return ~u32{0};
    }
    return as_shift != 0 ? leading_zeros(magnitude) : bit_count<T> - 1 - leading_zeros(magnitude);
}

u32 nth_set_bit(u32 mask, u32 base, s32 offset) {
    if (offset == 0) {
        return base < 32 && (mask >> base & 1U) != 0 ? base : ~u32{0};
    }
    const s32 step = offset > 0 ? 1 : -1;
    for (u32 position = base; position < 32; position += step) {
        offset -= (mask >> position & 1U) != 0 ? step : 0;
        if (offset == 0) {
            return position;
        }
    }
    return ~u32{0};
}

template <typename T> T field(T a, u32 position, u32 length, u32 is_signed) {
    position &= 0xffU;
    length &= 0xffU;
    const u32 inside = position >= bit_count<T> ? 0 : std::min(length, bit_count<T> - position);
    const T value = inside == 0 ? 0 : a >> position & low_bits<T>(inside);
    const u32 sign_bit = std::min(position + length - 1, bit_count<T> - 1);
    const bool negative = is_signed != 0 && length != 0 && (a >> sign_bit & 1U) != 0;
    return negative ? value | ~low_bits<T>(inside) : value;
}

template <typename T> T with_field(T value, T into, u32 position, u32 length) {
    position &= 0xffU;
    if (position >= bit_count<T>) {
        return into;
    }
    const T mask = low_bits<T>(length & 0xffU) << position;
    return (into & ~mask) | (value << position & mask);
}

u32 extended_field(u32 a, u32 length, u32 clamps, u32 is_signed) {
    return field<u32>(a, 0, clamps != 0 ? std::min(length, 32U) : length % 32, is_signed);
}

u32 field_mask(u32 position, u32 length, u32 clamps) {
    return clamps != 0 ? with_field<u32>(~u32{0}, 0, std::min(position, 32U), std::min(length, 32U))
                       : with_field<u32>(~u32{0}, 0, position % 32, length % 32);
}

template <auto Narrow, auto Wide, typename... Values>
Value on_first_source(Lowering& l, Values... rest) {
    const Value a = l.source(1);
    return a.width == Width::wide ? compute_each<Wide>(l.code(), a, rest...)
                                  : compute_each<Narrow>(l.code(), a, rest...);
}

Value flag(Lowering& l, bool set) {
    return l.code().narrow(set ? 1 : 0);
}
Value count_in(Lowering& l, std::size_t index) {
    return l.source(index, ptx::Type::u32);
}

void lower_popc(Lowering& l) {
    l.result(compute_by_width<population<u32>, population<u64>>(l.code(), l.source(1)),
             ptx::Type::u32);
}

void lower_clz(Lowering& l) {
    l.result(on_first_source<leading_zeros<u32>, leading_zeros<u64>>(l), ptx::Type::u32);
}

void lower_brev(Lowering& l) {
    l.result(on_first_source<reversed<u32>, reversed<u64>>(l));
}

void lower_bfind(Lowering& l) {
    l.result(on_first_source<highest_bit<u32>, highest_bit<u64>>(
                 l, flag(l, ptx::is_signed(l.type())), flag(l, l.has("shiftamt"))),
             ptx::Type::u32);
}

void lower_fns(Lowering& l) {
    l.result(compute_each<nth_set_bit>(l.code(), l.source(1), l.source(2), l.source(3)));
}

void lower_bfe(Lowering& l) {
    l.result(on_first_source<field<u32>, field<u64>>(l, count_in(l, 2), count_in(l, 3),
                                                     flag(l, ptx::is_signed(l.type()))));
}

void lower_bfi(Lowering& l) {
    l.result(on_first_source<with_field<u32>, with_field<u64>>(l, l.source(2), count_in(l, 3),
                                                               count_in(l, 4)));
}

void lower_szext(Lowering& l) {
    l.result(compute_each<extended_field>(l.code(), l.source(1), l.source(2),
                                          flag(l, l.has("clamp")),
                                          flag(l, ptx::is_signed(l.type()))));
}

void lower_bmsk(Lowering& l) {
    l.result(compute_each<field_mask>(l.code(), l.source(1), l.source(2), flag(l, l.has("clamp"))));
}

} // namespace bits
} // namespace

InstructionRows bit_instructions() {
    using namespace bits;
    return {
        {"popc", lower_popc},
        {"clz", lower_clz},
        {"brev", lower_brev},
        {"bfind", lower_bfind, "shiftamt"},
        {"fns", lower_fns},
        {"bfe", lower_bfe},
        {"bfi", lower_bfi},
        {"szext", lower_szext, "clamp wrap"},
        {"bmsk", lower_bmsk, "clamp wrap"},
    };
}

} // namespace warpglass::sim

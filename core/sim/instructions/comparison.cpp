// Comparison and selection instructions.
#include "core/sim/instructions/floating.h"
#include "core/sim/instructions/lanewise.h"
#include "core/sim/instructions/logic.h"
#include "core/sim/instructions/resize.h"
#include "core/sim/instructions/small_float.h"
#include "core/sim/instructions/table.h"

namespace warpglass::sim {
namespace {
namespace comparison {

// Every comparison is one of these, perhaps with its operands swapped or its result inverted.
enum class Test : std::uint8_t { equal, less, less_or_equal, different, ordered };

struct Comparison {
    std::string_view name;
    Test test;
    bool swapped;
    bool inverted;
};

constexpr std::array<Comparison, 18> comparisons{{
    {"eq", Test::equal, false, false},
    {"ne", Test::different, false, false},
    {"lt", Test::less, false, false},
    {"le", Test::less_or_equal, false, false},
    {"gt", Test::less, true, false},
    {"ge", Test::less_or_equal, true, false},
    {"lo", Test::less, false, false},
    {"ls", Test::less_or_equal, false, false},
    {"hi", Test::less, true, false},
    {"hs", Test::less_or_equal, true, false},
    {"equ", Test::different, false, true},
    {"neu", Test::equal, false, true},
    {"ltu", Test::less_or_equal, true, true},
    {"leu", Test::less, true, true},
    {"gtu", Test::less_or_equal, false, true},
    {"geu", Test::less, false, true},
    {"num", Test::ordered, false, false},
    {"nan", Test::ordered, false, true},
}};

template <typename T> bool equal(T a, T b) {
    return a == b;
}
template <typename T> bool less(T a, T b) {
    return a < b;
}
template <typename T> bool less_or_equal(T a, T b) {
    return a <= b;
}

template <typename T> bool different(T a, T b) {
    if constexpr (std::is_floating_point_v<T>) {
        return __builtin_islessgreater(a, b);
    } else {
        return a != b;
    }
}

template <typename T> bool ordered(T a, T b) {
    return !__builtin_isunordered(a, b);
}

template <typename Narrow, typename Wide>
Value run_test(Builder& code, Test test, Value a, Value b) {
    switch (test) {
    case Test::equal:
        return compute_by_width<equal<Narrow>, equal<Wide>>(code, a, b);
    case Test::less:
        return compute_by_width<less<Narrow>, less<Wide>>(code, a, b);
    case Test::less_or_equal:
        return compute_by_width<less_or_equal<Narrow>, less_or_equal<Wide>>(code, a, b);
    case Test::different:
        return compute_by_width<different<Narrow>, different<Wide>>(code, a, b);
    default:
        return compute_by_width<ordered<float>, ordered<double>>(code, a, b);
    }
}

Value comparable_source(Lowering& l, std::size_t index, ptx::Type type, unsigned half) {
    const Value value = l.source(index, type);
    if (is_small_float(type)) {
        return widen_small_float(l.code(), extract_part(l.code(), value, 2, half),
                                 small_float_of(l, type));
    }
    return ptx::is_float(type) ? flushed(l, value) : extend(l.code(), value, type);
}

// Of one half of each operand, if they are pairs.
Value compare(Lowering& l, ptx::Type type, unsigned half = 0) {
    const auto* how = std::find_if(comparisons.begin(), comparisons.end(),
                                   [&](const Comparison& each) { return l.has(each.name); });
    if (how == comparisons.end()) {
        throw NotSupported{};
    }
    const Value a = comparable_source(l, how->swapped ? 2 : 1, type, half);
    const Value b = comparable_source(l, how->swapped ? 1 : 2, type, half);
    const auto run = ptx::is_float(type)    ? run_test<float, double>
                     : ptx::is_signed(type) ? run_test<s32, s64>
                                            : run_test<u32, u64>;
    const Value holds = run(l.code(), how->test, a, b);
    return how->inverted ? invert(l.code(), holds) : holds;
}

Value with_third_operand(Lowering& l, Value holds) {
    for (const std::string_view operation : {"and", "or", "xor"}) {
        if (l.has(operation)) {
            return combine(l.code(), operation, holds, l.source(3, ptx::Type::pred));
        }
    }
    return holds;
}

void lower_setp(Lowering& l) {
    const Value holds = compare(l, l.type());
    const Value first = with_third_operand(l, holds);
    const ptx::Operand& target = l.operand(0);
    if (target.kind != ptx::Operand::Kind::pair) {
        l.result(first, ptx::Type::pred);
        return;
    }
    const Value second = with_third_operand(l, is_pair(l.type()) ? compare(l, l.type(), 1)
                                                                 : invert(l.code(), holds));
    l.write(target.parts[0], first, ptx::Type::pred);
    l.write(target.parts[1], second, ptx::Type::pred);
}

u32 truth_as(ptx::Type type) {
    if (type == ptx::Type::f32) {
        return std::bit_cast<u32>(1.0F);
    }
    if (type == ptx::Type::f16 || type == ptx::Type::f16x2) {
        return SmallFloat{}.encode(1);
    }
    return is_small_float(type) ? SmallFloat{SmallFloat::bfloat}.encode(1) : ~u32{0};
}

void lower_set(Lowering& l) {
    Builder& code = l.code();
    const auto value_for = [&](unsigned half) {
        return select(code, with_third_operand(l, compare(l, l.type(1), half)),
                      code.narrow(truth_as(l.type())), code.narrow(0));
    };
    l.result(is_pair(l.type(1)) ? pack_halves(code, value_for(0), value_for(1)) : value_for(0));
}

void lower_selp(Lowering& l) {
    l.result(select(l.code(), l.source(3, ptx::Type::pred), l.source(1), l.source(2)));
}

void lower_slct(Lowering& l) {
    const auto run = ptx::is_float(l.type(1)) ? run_test<float, double> : run_test<s32, s64>;
    const Value not_negative = run(l.code(), Test::less_or_equal, l.code().narrow(0),
                                   comparable_source(l, 3, l.type(1), 0));
    l.result(select(l.code(), not_negative, l.source(1), l.source(2)));
}

} // namespace comparison
} // namespace

InstructionRows comparison_instructions() {
    using namespace comparison;
    constexpr std::string_view modifiers =
        "eq ne lt le gt ge lo ls hi hs equ neu ltu leu gtu geu num nan and or xor ftz";
    return {
        {"setp", lower_setp, modifiers},
        {"set", lower_set, modifiers},
        {"selp", lower_selp},
        {"slct", lower_slct, "ftz"},
    };
}

} // namespace warpglass::sim

// Half-precision and bfloat16 arithmetic, on single values and on pairs.
#include "core/sim/instructions/lanewise.h"
#include "core/sim/instructions/resize.h"
#include "core/sim/instructions/small_float.h"
#include "core/sim/instructions/table.h"

#include <cmath>

namespace warpglass::sim {
namespace {
namespace half {

struct Inputs {
    double a = 0;
    double b = 0;
    double c = 0;
    bool propagates_nan = false;
};

// An inexact sum gets an odd last bit, so that rounding it again gives what rounding once would.
double sticky_sum(double a, double b) {
    const double sum = a + b;
    const double part = sum - a;
    const double error = (a - (sum - part)) + (b - part);
    if (!std::isfinite(sum) || error == 0 || std::bit_cast<u64>(sum) % 2 != 0) {
        return sum;
    }
    return std::nextafter(sum, error > 0 ? HUGE_VAL : -HUGE_VAL);
}

double add(const Inputs& in) {
    return sticky_sum(in.a, in.b);
}
double subtract(const Inputs& in) {
    return sticky_sum(in.a, -in.b);
}
double multiply(const Inputs& in) {
    return in.a * in.b;
}
double fused(const Inputs& in) {
    return sticky_sum(in.a * in.b, in.c);
}
double negate(const Inputs& in) {
    return -in.a;
}
double absolute(const Inputs& in) {
    return std::abs(in.a);
}
double hyperbolic_tangent(const Inputs& in) {
    return std::tanh(in.a);
}
double power_of_two(const Inputs& in) {
    return std::exp2(in.a);
}

template <bool Greater> double extreme(const Inputs& in) {
    if (std::isnan(in.a) || std::isnan(in.b)) {
        return in.propagates_nan ? in.a + in.b : (std::isnan(in.a) ? in.b : in.a);
    }
    const bool a_is_less = in.a == in.b ? std::signbit(in.a) : in.a < in.b;
    return a_is_less == Greater ? in.b : in.a;
}

template <auto Function> u32 on_one(u32 a, u32 b, u32 c, SmallFloat format) {
    return format.encode(Function({format.decode(a), format.decode(b), format.decode(c),
                                   format.has(SmallFloat::propagates_nan)}));
}

template <auto Function> u32 on_pair(u32 a, u32 b, u32 c, SmallFloat format) {
    return on_one<Function>(a, b, c, format) |
           on_one<Function>(a >> 16U, b >> 16U, c >> 16U, format) << 16U;
}

template <bool Pair, u32 Flags, bool NegateProduct, bool NegateAddend>
u32 fused_by_ptxas(u32 a, u32 b, u32 c) {
    constexpr u32 signs = 0x80008000U;
    constexpr auto function = Pair ? on_pair<fused> : on_one<fused>;
    return function(NegateProduct ? a ^ signs : a, b, NegateAddend ? c ^ signs : c, {Flags});
}

template <bool Pair, u32 Flags> Handler fused_of(bool negate_product, bool negate_addend) {
    if (negate_product) {
        return negate_addend ? Lanewise<&fused_by_ptxas<Pair, Flags, true, true>>::on_active_lanes
                             : Lanewise<&fused_by_ptxas<Pair, Flags, true, false>>::on_active_lanes;
    }
    return negate_addend ? Lanewise<&fused_by_ptxas<Pair, Flags, false, true>>::on_active_lanes
                         : Lanewise<&fused_by_ptxas<Pair, Flags, false, false>>::on_active_lanes;
}

void allow_fusion(Node& node, Role role, ptx::Type type) {
    node.role = role;
    if (type == ptx::Type::f16 || type == ptx::Type::f16x2) {
        node.fused = is_pair(type) ? fused_of<true, 0> : fused_of<false, 0>;
    } else {
        node.fused = is_pair(type) ? fused_of<true, SmallFloat::bfloat>
                                   : fused_of<false, SmallFloat::bfloat>;
    }
}

template <auto Function, Role Fusable = Role::pure> void lower(Lowering& l) {
    Builder& code = l.code();
    const auto source = [&](std::size_t index) {
        return index < l.operand_count() ? l.source(index) : code.narrow(0);
    };
    const Value format = code.narrow(small_float_of(l, l.type()).flags);
    const Value value =
        is_pair(l.type())
            ? compute_each<on_pair<Function>>(code, source(1), source(2), source(3), format)
            : compute_each<on_one<Function>>(code, source(1), source(2), source(3), format);
    // ptxas does not see through this one negation.
    const bool is_opaque = Fusable == Role::negate && l.type() == ptx::Type::bf16x2;
    if (!is_opaque && !l.has("rn") && !l.has("ftz") && !l.has("sat")) {
        allow_fusion(code.last_node(), Fusable, l.type());
    }
    l.result(value);
}

} // namespace half
} // namespace

InstructionRows half_instructions() {
    using namespace half;
    constexpr Operands only = Operands::half;
    return {
        {"add", lower<add, Role::add>, "rn ftz sat", only},
        {"sub", lower<subtract, Role::subtract>, "rn ftz sat", only},
        {"mul", lower<multiply, Role::multiply>, "rn ftz sat", only},
        {"fma", lower<fused>, "rn ftz sat relu", only},
        {"neg", lower<negate, Role::negate>, "ftz", only},
        {"abs", lower<absolute>, "ftz", only},
        {"min", lower<extreme<false>>, "ftz NaN", only},
        {"max", lower<extreme<true>>, "ftz NaN", only},
        {"tanh", lower<hyperbolic_tangent>, "approx", only},
        {"ex2", lower<power_of_two>, "approx ftz", only},
    };
}

} // namespace warpglass::sim

// Single- and double-precision instructions. Approximate ones give the correctly rounded result, or
// nearly so, which is within the error that NVIDIA documents but not always a GPU's own last bit.
#include "core/sim/instructions/floating.h"

#include "core/sim/instructions/handlers.h"
#include "core/sim/instructions/lanewise.h"
#include "core/sim/instructions/table.h"

#include <cmath>
#include <limits>

namespace warpglass::sim {
namespace {
namespace floating {

template <typename T> using BitsOf = Bits<sizeof(T)>;
template <typename T> constexpr BitsOf<T> sign_bit = BitsOf<T>{1} << (8 * sizeof(T) - 1);

template <typename T> T add(T a, T b) {
    return canonical(a + b);
}
template <typename T> T subtract(T a, T b) {
    return canonical(a - b);
}
template <typename T> T multiply(T a, T b) {
    return canonical(a * b);
}
template <typename T> T divide(T a, T b) {
    return canonical(a / b);
}
template <typename T> T reciprocal(T a) {
    return canonical(1 / a);
}
template <typename T> T square_root(T a) {
    return canonical(std::sqrt(a));
}

// The sign of a double NaN survives, and printf shows it.
template <typename T> T opposite(T a) {
    return sizeof(T) == 8 && std::isnan(a) ? a : -a;
}

template <typename T, bool NegateProduct = false, bool NegateAddend = false>
T fused(T a, T b, T c) {
    return canonical(std::fma(NegateProduct ? opposite(a) : a, b, NegateAddend ? opposite(c) : c));
}

template <typename T> T reciprocal_root(T a) {
    return canonical(static_cast<T>(1 / std::sqrt(double{a})));
}

// The reciprocal of a divisor above 2^126 is flushed to zero.
float quick_divide(float a, float b) {
    return canonical(std::abs(b) > 0x1p126F ? a * std::copysign(0.0F, b) : a / b);
}

// The .approx.ftz forms for doubles see, and give, only the upper 32 bits.
template <auto Function> double on_upper_word(double a) {
    constexpr u64 upper = 0xffffffff00000000U;
    const double result = Function(std::bit_cast<double>(std::bit_cast<u64>(a) & upper));
    return std::bit_cast<double>(
        (std::isnan(result) ? ~sign_bit<double> : std::bit_cast<u64>(result)) & upper);
}

template <typename T> T negate(T a) {
    return std::isnan(a) ? canonical(a + a) : -a;
}
template <typename T> T absolute(T a) {
    return std::isnan(a) ? canonical(a + a) : std::abs(a);
}
template <typename T> T with_sign_of(T sign, T magnitude) {
    return std::copysign(magnitude, sign);
}

// A NaN loses to a number, and -0 is less than +0.
template <typename T, bool Greater> T extreme(T a, T b) {
    const auto x = std::bit_cast<BitsOf<T>>(a);
    const auto y = std::bit_cast<BitsOf<T>>(b);
    const T tie = std::bit_cast<T>(Greater ? x & y : x | y);
    const T chosen = (Greater ? a > b : a < b) || std::isnan(b) ? a : b;
    return canonical(a == b ? tie : chosen);
}

float nan_if_either(float result, float a, float b) {
    return std::isnan(a) || std::isnan(b) ? canonical(a + b) : result;
}

u32 with_product_of_signs(u32 magnitude, u32 a, u32 b) {
    const bool is_nan = magnitude == 0x7fffffffU;
    return is_nan ? magnitude : magnitude | ((a ^ b) & sign_bit<float>);
}

float sine(float a) {
    return canonical(static_cast<float>(std::sin(double{a})));
}
float cosine(float a) {
    return canonical(static_cast<float>(std::cos(double{a})));
}
float logarithm(float a) {
    return canonical(std::log2(a));
}
float power_of_two(float a) {
    return canonical(std::exp2(a));
}
float hyperbolic_tangent(float a) {
    return canonical(std::tanh(a));
}

template <typename T> T flush(T a) {
    return std::abs(a) < std::numeric_limits<T>::min() ? std::copysign(T{0}, a) : a;
}

template <typename T> T saturate(T a) {
    return a > 0 ? std::min(a, T{1}) : 0;
}

template <typename T> bool is_in_classes(T a, u32 classes) {
    return (classes >> static_cast<unsigned>(std::fpclassify(a)) & 1U) != 0;
}

const Op* with_float_control(const Op* op, Warp& warp) {
    _mm_setcsr(op->mode);
    op->inner(op, warp);
    _mm_setcsr(float_control());
    return op + 1;
}

// Only an operation that names no rounding may be fused.
void finish(Lowering& l, Value value, Role role = Role::pure) {
    control_last_node(l.code(), rounding_of(l), l.has("ftz"));
    if (!l.has("rn") && rounding_of(l) == Rounding::nearest) {
        l.code().last_node().role = role;
    }
    l.result(saturated(l, value));
}

template <auto Single, auto Double, Role Fusable = Role::pure> void lower_binary(Lowering& l) {
    finish(l, compute_by_width<Single, Double>(l.code(), l.source(1), l.source(2)), Fusable);
}

template <auto Single, auto Double> void lower_unary(Lowering& l) {
    const Value a = l.source(1);
    const bool coarse = a.width == Width::wide && l.has("approx") && l.has("ftz");
    finish(l, coarse ? compute_each<on_upper_word<Double>>(l.code(), a)
                     : compute_by_width<Single, Double>(l.code(), a));
}

template <auto Function> void lower_transcendental(Lowering& l) {
    l.result(flushed(l, compute_each<Function>(l.code(), flushed(l, l.source(1)))));
}

void lower_fma(Lowering& l) {
    finish(l, compute_by_width<fused<float>, fused<double>>(l.code(), l.source(1), l.source(2),
                                                            l.source(3)));
}

void lower_div(Lowering& l) {
    if (l.has("approx")) {
        finish(l, compute<quick_divide>(l.code(), l.source(1), l.source(2)));
    } else {
        lower_binary<divide<float>, divide<double>>(l);
    }
}

Value absolute_of(Lowering& l, Value a) {
    return compute_by_width<absolute<float>, absolute<double>>(l.code(), a);
}

void lower_abs(Lowering& l) {
    l.result(absolute_of(l, flushed(l, l.source(1))));
}

void lower_neg(Lowering& l) {
    const Value negated = compute_by_width<negate<float>, negate<double>>(l.code(), l.source(1));
    l.code().last_node().role = Role::negate;
    l.result(flushed(l, negated));
}

void lower_copysign(Lowering& l) {
    l.result(compute_by_width<with_sign_of<float>, with_sign_of<double>>(l.code(), l.source(1),
                                                                         l.source(2)));
}

template <bool Greater> void lower_extreme(Lowering& l) {
    const auto source = [&](std::size_t index) {
        const Value value = flushed(l, l.source(index));
        return l.has("abs") ? absolute_of(l, value) : value;
    };
    Value result = source(1);
    for (std::size_t index = 2; index < l.operand_count(); ++index) {
        const Value a = result;
        const Value b = source(index);
        result =
            compute_by_width<extreme<float, Greater>, extreme<double, Greater>>(l.code(), a, b);
        result = l.has("NaN") ? compute<nan_if_either>(l.code(), result, a, b) : result;
    }
    l.result(l.has("xorsign")
                 ? compute<with_product_of_signs>(l.code(), result, l.source(1), l.source(2))
                 : result);
}

void lower_testp(Lowering& l) {
    constexpr u32 normal = 1U << FP_NORMAL | 1U << FP_ZERO;
    constexpr u32 finite = normal | 1U << FP_SUBNORMAL;
    constexpr std::array<std::pair<std::string_view, u32>, 6> tests{{
        {"finite", finite},
        {"infinite", 1U << FP_INFINITE},
        {"number", finite | 1U << FP_INFINITE},
        {"notanumber", 1U << FP_NAN},
        {"normal", normal},
        {"subnormal", 1U << FP_SUBNORMAL},
    }};
    u32 classes = 0;
    for (const auto& [name, members] : tests) {
        classes |= l.has(name) ? members : 0;
    }
    l.result(compute_by_width<is_in_classes<float>, is_in_classes<double>>(
                 l.code(), l.source(1), l.code().narrow(classes)),
             ptx::Type::pred);
}

template <typename T> Handler fused_of(bool negate_product, bool negate_addend) {
    if (negate_product) {
        return negate_addend ? lanewise<fused<T, true, true>>() : lanewise<fused<T, true, false>>();
    }
    return negate_addend ? lanewise<fused<T, false, true>>() : lanewise<fused<T>>();
}

} // namespace floating
} // namespace

Rounding rounding_of(const Lowering& l) {
    if (l.has("rz") || l.has("rzi")) {
        return Rounding::toward_zero;
    }
    if (l.has("rm") || l.has("rmi")) {
        return Rounding::down;
    }
    return l.has("rp") || l.has("rpi") ? Rounding::up : Rounding::nearest;
}

void control_last_node(Builder& code, Rounding rounding, bool flush_denormals) {
    if (rounding != Rounding::nearest || flush_denormals) {
        Op& op = code.last_node().op;
        op.inner = std::exchange(op.run, floating::with_float_control);
        op.mode = float_control(rounding, flush_denormals);
    }
}

Value flushed(Lowering& l, Value value) {
    const bool applies = l.has("ftz") && value.width == Width::narrow;
    return applies ? compute<floating::flush<float>>(l.code(), value) : value;
}

Value saturated(Lowering& l, Value value) {
    using floating::saturate;
    return l.has("sat") ? compute_by_width<saturate<float>, saturate<double>>(l.code(), value)
                        : value;
}

Handler fused_handler(Width width, bool negate_product, bool negate_addend) {
    return width == Width::wide ? floating::fused_of<double>(negate_product, negate_addend)
                                : floating::fused_of<float>(negate_product, negate_addend);
}

InstructionRows floating_instructions() {
    using namespace floating;
    constexpr Operands only = Operands::floating;
    constexpr std::string_view arithmetic = "rn rz rm rp ftz sat";
    constexpr std::string_view maybe_approximate = "rn rz rm rp ftz approx full";
    return {
        {"testp", lower_testp, "finite infinite number notanumber normal subnormal", only},
        {"copysign", lower_copysign, "", only},
        {"add", lower_binary<add<float>, add<double>, Role::add>, arithmetic, only},
        {"sub", lower_binary<subtract<float>, subtract<double>, Role::subtract>, arithmetic, only},
        {"mul", lower_binary<multiply<float>, multiply<double>, Role::multiply>, arithmetic, only},
        {"fma", lower_fma, arithmetic, only},
        {"mad", lower_fma, arithmetic, only},
        {"div", lower_div, maybe_approximate, only},
        {"abs", lower_abs, "ftz", only},
        {"neg", lower_neg, "ftz", only},
        {"min", lower_extreme<false>, "ftz NaN xorsign abs", only},
        {"max", lower_extreme<true>, "ftz NaN xorsign abs", only},
        {"rcp", lower_unary<reciprocal<float>, reciprocal<double>>, maybe_approximate, only},
        {"sqrt", lower_unary<square_root<float>, square_root<double>>, maybe_approximate, only},
        {"rsqrt", lower_unary<reciprocal_root<float>, reciprocal_root<double>>, "approx ftz", only},
        {"sin", lower_transcendental<sine>, "approx ftz", only},
        {"cos", lower_transcendental<cosine>, "approx ftz", only},
        {"lg2", lower_transcendental<logarithm>, "approx ftz", only},
        {"ex2", lower_transcendental<power_of_two>, "approx ftz", only},
        {"tanh", lower_transcendental<hyperbolic_tangent>, "approx", only},
    };
}

} // namespace warpglass::sim

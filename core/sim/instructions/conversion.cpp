// cvt, between any two of the integer and floating-point types.
#include "core/sim/instructions/floating.h"
#include "core/sim/instructions/lanewise.h"
#include "core/sim/instructions/resize.h"
#include "core/sim/instructions/small_float.h"
#include "core/sim/instructions/table.h"

#include <cmath>
#include <limits>

namespace warpglass::sim {
namespace {
namespace conversion {

template <typename To, typename From> To converted(From a) {
    return static_cast<To>(a);
}

// Through a signed integer, for the sake of directed rounding.
template <typename To> To from_unsigned(u32 a) {
    return static_cast<To>(s64{a});
}

float narrowed(double a) {
    return static_cast<float>(a);
}
float canonical_single(float a) {
    return canonical(a);
}

template <typename T> T rounded_to_nearest(T a) {
    return canonical(std::nearbyint(a));
}
// Without SSE4 these three would hand a signalling NaN back as it came.
template <typename T> T rounded_down(T a) {
    return canonical(std::isnan(a) ? a + a : std::floor(a));
}
template <typename T> T rounded_up(T a) {
    return canonical(std::isnan(a) ? a + a : std::ceil(a));
}
template <typename T> T truncated(T a) {
    return canonical(std::isnan(a) ? a + a : std::trunc(a));
}

// Out of range gives the nearest limit. NaN gives 0 between 32-bit types, and else the top bit.
template <typename To, typename From> To to_integer(From a) {
    using Limits = std::numeric_limits<To>;
    constexpr From beyond = static_cast<From>(To{1} << (Limits::digits - 1)) * 2;
    constexpr auto of_nan =
        sizeof(To) + sizeof(From) == 8 ? To{0} : static_cast<To>(u64{1} << (8 * sizeof(To) - 1));
    const bool fits = a > static_cast<From>(Limits::min()) && a < beyond;
    const To limit = a > 0 ? Limits::max() : Limits::min();
    const auto value = static_cast<To>(fits ? a : 0);
    return fits ? value : (std::isnan(a) ? of_nan : limit);
}

template <typename T> T clamped(T a, T low, T high) {
    return std::min(std::max(a, low), high);
}

template <typename From> u32 to_small_integer(From a, s32 low, s32 high) {
    if (std::isnan(a)) {
        return sizeof(From) == 8 ? static_cast<u32>(high - low + 1) / 2 : 0;
    }
    return static_cast<u32>(clamped(to_integer<s32>(a), low, high));
}

s64 lowest_of(ptx::Type type) {
    return ptx::is_signed(type) ? std::numeric_limits<s64>::min() >> (64 - 8 * ptx::size_of(type))
                                : 0;
}

u64 highest_of(ptx::Type type) {
    return ~u64{0} >> (64 - 8 * ptx::size_of(type) + (ptx::is_signed(type) ? 1 : 0));
}

Value saturate_integer(Builder& code, Value value, ptx::Type to, ptx::Type from) {
    const Value wide = resize(code, value, from, Width::wide);
    const Value high = code.wide(std::min(highest_of(to), highest_of(from)));
    return ptx::is_signed(from)
               ? compute_each<clamped<s64>>(code, wide, code.wide(lowest_of(to)), high)
               : compute_each<clamped<u64>>(code, wide, code.wide(0), high);
}

template <typename To> Value integer_to(Builder& code, Value value, ptx::Type from) {
    if (ptx::is_signed(from)) {
        return compute_by_width<converted<To, s32>, converted<To, s64>>(code, value);
    }
    return compute_by_width<from_unsigned<To>, converted<To, u64>>(code, value);
}

Value round_to_whole(Lowering& l, Value value) {
    Builder& code = l.code();
    switch (rounding_of(l)) {
    case Rounding::nearest:
        return compute_by_width<rounded_to_nearest<float>, rounded_to_nearest<double>>(code, value);
    case Rounding::down:
        return compute_by_width<rounded_down<float>, rounded_down<double>>(code, value);
    case Rounding::up:
        return compute_by_width<rounded_up<float>, rounded_up<double>>(code, value);
    default:
        return compute_by_width<truncated<float>, truncated<double>>(code, value);
    }
}

template <typename To> Value float_to(Builder& code, Value value) {
    return compute_by_width<to_integer<To, float>, to_integer<To, double>>(code, value);
}

Value float_to_integer(Lowering& l, Value value, ptx::Type to) {
    Builder& code = l.code();
    if (rounding_of(l) != Rounding::toward_zero) {
        value = round_to_whole(l, value);
    }
    if (ptx::size_of(to) == 8) {
        return ptx::is_signed(to) ? float_to<s64>(code, value) : float_to<u64>(code, value);
    }
    if (ptx::size_of(to) == 4) {
        return ptx::is_signed(to) ? float_to<s32>(code, value) : float_to<u32>(code, value);
    }
    const Value low = code.narrow(static_cast<u32>(lowest_of(to)));
    const Value high = code.narrow(static_cast<u32>(highest_of(to)));
    return value.width == Width::wide
               ? compute_each<to_small_integer<double>>(code, value, low, high)
               : compute_each<to_small_integer<float>>(code, value, low, high);
}

// .ftz speaks of single precision only.
SmallFloat conversion_format(const Lowering& l, ptx::Type type) {
    return {(small_float_of(l, type).flags & ~SmallFloat::flushes) |
            (l.type(1) == ptx::Type::f64 ? u32{SmallFloat::keeps_payload} : 0)};
}

// A small float comes as a single, unless a double is wanted.
Value float_source(Lowering& l, std::size_t index, ptx::Type from) {
    Builder& code = l.code();
    const Value value = l.source(index, from);
    if (!is_small_float(from)) {
        const bool computes = l.has("ftz") && from == ptx::Type::f32;
        return computes ? compute<canonical_single>(code, flushed(l, value)) : value;
    }
    if (from == ptx::Type::bf16 && l.type(0) == ptx::Type::f32) {
        return pack_halves(code, code.narrow(0), value);
    }
    const Value exact = widen_small_float(code, value, conversion_format(l, from));
    return l.type(0) == ptx::Type::f64
               ? exact
               : compute<canonical_single>(code, compute<narrowed>(code, exact));
}

Value float_to_float(Lowering& l, Value value, ptx::Type to) {
    Builder& code = l.code();
    if (l.has("rni") || l.has("rzi") || l.has("rmi") || l.has("rpi")) {
        value = round_to_whole(l, value);
    }
    if (to != ptx::Type::f32 && value.width == Width::narrow) {
        value = compute<converted<double, float>>(code, value);
    } else if (to == ptx::Type::f32 && value.width == Width::wide) {
        value = compute<narrowed>(code, value);
        control_last_node(code, rounding_of(l), false);
    }
    return is_small_float(to) ? narrow_to_small_float(code, value, conversion_format(l, to))
                              : saturated(l, flushed(l, value));
}

Value from_float(Lowering& l, ptx::Type to, ptx::Type from) {
    const Value value = float_source(l, 1, from);
    if (is_pair(to)) {
        return pack_halves(l.code(), float_to_float(l, float_source(l, 2, from), to),
                           float_to_float(l, value, to));
    }
    return ptx::is_float(to) ? float_to_float(l, value, to) : float_to_integer(l, value, to);
}

Value from_integer(Lowering& l, ptx::Type to, ptx::Type from) {
    Builder& code = l.code();
    const Value value = extend(code, l.source(1, from), from);
    if (!ptx::is_float(to)) {
        if (ptx::size_of(to) == 8 && value.width == Width::narrow && !l.has("sat")) {
            l.note_scaled_index({value, ptx::is_signed(from)});
        }
        return resize(code, l.has("sat") ? saturate_integer(code, value, to, from) : value, from,
                      width_of(to));
    }
    const Value number = to == ptx::Type::f32 ? integer_to<float>(code, value, from)
                                              : integer_to<double>(code, value, from);
    control_last_node(code, rounding_of(l), false);
    return is_small_float(to) ? narrow_to_small_float(code, number, conversion_format(l, to))
                              : saturated(l, number);
}

void lower_cvt(Lowering& l) {
    const ptx::Type to = l.type(0);
    const ptx::Type from = l.type(1);
    if (width_of(to) == Width::predicate || width_of(from) == Width::predicate || is_pair(from)) {
        throw NotSupported{};
    }
    l.result(ptx::is_float(from) ? from_float(l, to, from) : from_integer(l, to, from));
}

} // namespace conversion
} // namespace

InstructionRows conversion_instructions() {
    return {{"cvt", conversion::lower_cvt, "rn rz rm rp rni rzi rmi rpi ftz sat relu satfinite"}};
}

} // namespace warpglass::sim

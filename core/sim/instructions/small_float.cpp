#include "core/sim/instructions/small_float.h"

#include "core/sim/instructions/floating.h"
#include "core/sim/instructions/lanewise.h"

#include <cmath>

namespace warpglass::sim {
namespace {

constexpr u32 small_sign = 0x8000;
constexpr u32 small_nan = 0x7fff;
constexpr u64 quiet_double_nan = 0x7ff8000000000000U;

struct SmallLayout {
    int fraction_bits;
    int least_exponent; // of a normal number
    u32 infinity;
};

SmallLayout layout_of(SmallFloat format) {
    return format.has(SmallFloat::bfloat) ? SmallLayout{7, -126, 0x7f80}
                                          : SmallLayout{10, -14, 0x7c00};
}

double two_to_the(int exponent) {
    return std::bit_cast<double>(static_cast<u64>(exponent + 1023) << 52U);
}

// The bits of a finite magnitude, which may come out as those of infinity or beyond.
u32 round_magnitude(double magnitude, const SmallLayout& layout, bool nearest, bool away) {
    const int exponent = std::clamp(static_cast<int>(std::bit_cast<u64>(magnitude) >> 52U) - 1023,
                                    layout.least_exponent, 200);
    const double steps = std::min(magnitude * two_to_the(layout.fraction_bits - exponent), 65536.0);
    auto whole = static_cast<u32>(steps);
    const double rest = steps - whole;
    whole += (nearest ? rest > 0.5 || (rest == 0.5 && whole % 2 != 0) : away && rest > 0) ? 1 : 0;
    return (static_cast<u32>(exponent - layout.least_exponent) << layout.fraction_bits) + whole;
}

double small_float_value(u32 bits, SmallFloat format) {
    return format.decode(bits);
}
u32 small_float_bits(double value, SmallFloat format) {
    return format.encode(value);
}

} // namespace

double SmallFloat::decode(std::uint32_t bits) const {
    const SmallLayout layout = layout_of(*this);
    const u32 rest = bits & small_nan;
    const u32 one = 1U << layout.fraction_bits;
    const int least_step = layout.least_exponent - layout.fraction_bits;
    double magnitude = 0;
    if (rest >= layout.infinity) {
        const u64 payload = u64{rest % one} << (52 - layout.fraction_bits);
        magnitude = payload == 0 ? HUGE_VAL : std::bit_cast<double>(quiet_double_nan | payload);
    } else if (rest >= one) {
        magnitude = (one + rest % one) * two_to_the(least_step + static_cast<int>(rest / one) - 1);
    } else if (!has(flushes)) {
        magnitude = rest * two_to_the(least_step);
    }
    return (bits & small_sign) != 0 ? -magnitude : magnitude;
}

std::uint32_t SmallFloat::encode(double value) const {
    if (has(saturates)) {
        value = value > 0 ? std::min(value, 1.0) : 0;
    }
    const bool negative = std::signbit(value);
    const SmallLayout layout = layout_of(*this);
    if (std::isnan(value)) {
        const auto bits = std::bit_cast<u64>(value);
        const int fraction_bits = layout.fraction_bits;
        const auto payload = static_cast<u32>(bits >> (52 - fraction_bits)) % (1U << fraction_bits);
        return has(keeps_payload) ? (negative ? small_sign : 0) | layout.infinity |
                                        1U << (fraction_bits - 1) | payload
                                  : small_nan;
    }
    if (negative && has(rectifies)) {
        return 0;
    }
    const auto rounding = static_cast<Rounding>(flags & rounding_mask);
    const bool nearest = rounding == Rounding::nearest;
    const bool away = rounding == (negative ? Rounding::down : Rounding::up);
    const bool may_be_infinite = (nearest || away || std::isinf(value)) && !has(stays_finite);
    u32 bits = std::min(round_magnitude(std::abs(value), layout, nearest, away),
                        layout.infinity - (may_be_infinite ? 0 : 1));
    // What counts is the value as rounded to a whole fraction, which a denormal lacks.
    if (has(flushes) &&
        round_magnitude(2 * std::abs(value), layout, nearest, away) >> layout.fraction_bits < 2) {
        bits = 0;
    }
    return bits | (negative ? small_sign : 0);
}

SmallFloat small_float_of(const Lowering& l, ptx::Type type) {
    const auto flag = [](bool set, SmallFloat::Flag which) { return set ? u32{which} : 0; };
    return {static_cast<u32>(rounding_of(l)) |
            flag(type == ptx::Type::bf16 || type == ptx::Type::bf16x2, SmallFloat::bfloat) |
            flag(l.has("ftz"), SmallFloat::flushes) | flag(l.has("sat"), SmallFloat::saturates) |
            flag(l.has("relu"), SmallFloat::rectifies) |
            flag(l.has("satfinite"), SmallFloat::stays_finite) |
            flag(l.has("NaN"), SmallFloat::propagates_nan)};
}

Value widen_small_float(Builder& code, Value bits, SmallFloat format) {
    return compute_each<small_float_value>(code, bits, code.narrow(format.flags));
}

Value narrow_to_small_float(Builder& code, Value value, SmallFloat format) {
    return compute_each<small_float_bits>(code, value, code.narrow(format.flags));
}

} // namespace warpglass::sim

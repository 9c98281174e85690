// Half and bfloat16 numbers, by way of doubles, which hold all of them exactly.
#pragma once

#include "core/ptx/types.h"
#include "core/sim/decode/builder.h"
#include "core/sim/machine/float_control.h"

namespace warpglass::sim {

// A format, and what an instruction's modifiers say about it.
struct SmallFloat {
    enum Flag : std::uint32_t {
        rounding_mask = 3, // holds a Rounding
        bfloat = 4,
        flushes = 8,
        saturates = 16,
        rectifies = 32,
        stays_finite = 64,
        propagates_nan = 128,
        keeps_payload = 256, // of a NaN, as conversions from a double do
    };
    std::uint32_t flags = 0; // all in one word, so that it reaches the lanes as a narrow row

    [[nodiscard]] bool has(Flag flag) const { return (flags & flag) != 0; }
    // Only the low 16 bits count.
    [[nodiscard]] double decode(std::uint32_t bits) const;
    [[nodiscard]] std::uint32_t encode(double value) const;
};

class Lowering;

[[nodiscard]] constexpr bool is_small_float(ptx::Type type) {
    return type >= ptx::Type::f16 && type <= ptx::Type::bf16x2;
}
[[nodiscard]] constexpr bool is_pair(ptx::Type type) {
    return type == ptx::Type::f16x2 || type == ptx::Type::bf16x2;
}

// That of `type`, with all the instruction's modifiers.
[[nodiscard]] SmallFloat small_float_of(const Lowering& l, ptx::Type type);
// To a double, and back.
[[nodiscard]] Value widen_small_float(Builder& code, Value bits, SmallFloat format);
[[nodiscard]] Value narrow_to_small_float(Builder& code, Value value, SmallFloat format);

} // namespace warpglass::sim

// The modifiers of floating-point instructions, for all the groups that have them.
#pragma once

#include "core/sim/decode/lowering.h"
#include "core/sim/machine/float_control.h"

#include <bit>

namespace warpglass::sim {

// Every single-precision NaN that a GPU computes has these bits. Doubles keep their payloads.
[[nodiscard]] inline float canonical(float a) {
    return a != a ? std::bit_cast<float>(0x7fffffffU) : a;
}
[[nodiscard]] inline double canonical(double a) {
    return a;
}

// Also from .rzi and its kin.
[[nodiscard]] Rounding rounding_of(const Lowering& l);
// Makes the node that was just emitted round, and flush denormals, as given.
void control_last_node(Builder& code, Rounding rounding, bool flush_denormals);

// These two do nothing unless the instruction has .ftz, or .sat.
[[nodiscard]] Value flushed(Lowering& l, Value value);
[[nodiscard]] Value saturated(Lowering& l, Value value);

} // namespace warpglass::sim

// What other groups of instructions need of the logic group.
#pragma once

#include "core/sim/decode/lowering.h"

namespace warpglass::sim {

// Of predicates, or bit by bit. `operation` is "and", "or" or "xor".
[[nodiscard]] Value combine(Builder& code, std::string_view operation, Value a, Value b);

} // namespace warpglass::sim

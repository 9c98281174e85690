// %tid.x and its kin.
#pragma once

#include "core/sim/decode/lowering.h"

namespace warpglass::sim {

// Throws NotSupported, naming it, if there is no such register.
[[nodiscard]] Value special_register(Lowering& lowering, std::string_view name);

} // namespace warpglass::sim

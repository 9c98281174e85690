// Where the wrong values lie, and how they are wrong, is evidence of the cause.
#pragma once

#include "core/recording/recording.h"

#include <string>

namespace warpglass::explain {

// A sentence on the pattern, or nothing if there is none.
[[nodiscard]] std::string shape_of_wrong_values(const Recording& recording, const Output& output);

} // namespace warpglass::explain

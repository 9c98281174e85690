// Reads what nvcc, the host compiler, ptxas, nvlink and the linker printed.
#pragma once

#include "core/recording/recording.h"

#include <vector>

namespace warpglass::explain {

// The errors, and the few warnings that are sure signs of a mistake. A failed build gives at least
// one finding.
[[nodiscard]] std::vector<Finding> compiler_findings(const Recording& recording);

} // namespace warpglass::explain

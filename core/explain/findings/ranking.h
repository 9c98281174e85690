// One finding for one cause, and the root cause first.
//
// A program goes wrong in the order in which it runs, so the earliest mistake is the likeliest
// root. Within one call, the kind that can bring about the others comes first. A finding that an
// earlier one accounts for is kept, but folded under it:
//
//     launch-failed            line 27
//         unwritten-output     line 29    follows_from = 0
//     bad-free                 line 33
//     leak                     line 22    a note
#pragma once

#include "core/recording/recording.h"

#include <vector>

namespace warpglass::explain {

[[nodiscard]] std::vector<Finding> ranked(const Recording& recording,
                                          std::vector<Finding> findings);

} // namespace warpglass::explain

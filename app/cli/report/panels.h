// The two halves of the picture: what the threads did, and what came out.
#pragma once

#include "app/cli/report/terminal.h"
#include "core/recording/recording.h"

namespace warpglass::report {

// A character for each thread, of the few launches and rows that tell the most.
[[nodiscard]] Panel threads_panel(const Recording& recording, const Terminal& terminal);

// Actual beside expected, around the first wrong value of each output.
[[nodiscard]] Panel outputs_panel(const Recording& recording, const Terminal& terminal);

} // namespace warpglass::report

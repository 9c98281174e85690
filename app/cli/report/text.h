// A run, told for a person at a terminal.
#pragma once

#include "app/cli/report/terminal.h"
#include "core/recording/recording.h"

#include <string>

namespace warpglass::report {

[[nodiscard]] std::string run_text(const Recording& recording, const Terminal& terminal);

} // namespace warpglass::report

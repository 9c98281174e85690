// The log, which all of core/ outside the learner's process writes through spdlog.
#pragma once

namespace warpglass::run {

// Sends it to a rotating file, STATE/warpglass.log; with `verbose`, to standard error too.
void start_logging(bool verbose);

} // namespace warpglass::run

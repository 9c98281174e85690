// From the options of `run` to what is to be run.
#pragma once

#include "app/cli/options.h"
#include "core/recording/recording.h"
#include "core/run/runner.h"

#include <stop_token>
#include <variant>

namespace warpglass::cli {

// A Recording if the target is one. Throws InputError.
[[nodiscard]] std::variant<run::Request, Recording> resolve_target(const RunOptions& options,
                                                                   const std::stop_token& stop);

} // namespace warpglass::cli

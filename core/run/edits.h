// An edit is offered only once a run has shown that it helps.
#pragma once

#include "core/run/runner.h"

namespace warpglass::run {

// Whether `after` is rid of `finding`, which `before` has, and has no alarm that `before` had not.
[[nodiscard]] bool is_mended(const Recording& before, const Finding& finding,
                             const Recording& after);

// Sets Finding::edit on the first few causes for which a candidate passes.
void try_edits(Recording& recording, const Request& request,
               const std::function<Recording(const Request&)>& rerun);

} // namespace warpglass::run

// The observer of one worker's blocks. All that one block can tell is worked out here, on the
// worker's own core; the rest goes into a log, which the commit reads.
#pragma once

#include "core/checks/device/shared_state.h"

#include <memory>

namespace warpglass::checks::device {

[[nodiscard]] std::unique_ptr<events::BlockObserver> make_block_watcher(SharedState& state);

} // namespace warpglass::checks::device

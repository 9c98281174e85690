// What the probe lends to the checks. All of it outlives them.
#pragma once

#include "core/base/profile.h"
#include "core/events/buffer_table.h"
#include "core/events/host_events.h"
#include "core/recording/recording.h"

#include <string>
#include <vector>

namespace warpglass::checks {

struct Context {
    events::BufferTable& buffers;
    events::HostMemory& host_memory;
    const DeviceProfile& device;
    Engine engine = Engine::sim;
    BuildKind build = BuildKind::optimised;
    const std::vector<std::string>& ptx; // the text of each module
};

} // namespace warpglass::checks

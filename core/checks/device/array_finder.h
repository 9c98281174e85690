// From the addresses of a warp's lanes to the arrays that they are in, or have strayed from.
#pragma once

#include "core/checks/device/shared_state.h"

namespace warpglass::checks::device {

struct Target {
    BufferId buffer = no_buffer;
    std::uint32_t shared_array = 0; // an index into RunningGrid::shared_arrays
    Address start = 0;
    std::uint64_t bytes = 0; // that may be accessed: none of a freed buffer
};

// The array at or nearest to `address`, if any.
[[nodiscard]] Target find_target(const SharedState& state, events::Space space, Address address);

struct LaneGroup {
    Target target;
    LaneMask lanes = 0;
    bool stray = false; // misaligned, or not inside the target
    bool before = false;
};

// Lanes that fare alike, in the order of their lowest.
[[nodiscard]] std::vector<LaneGroup> group_lanes(const SharedState& state,
                                                 const events::WarpAccess& access);

} // namespace warpglass::checks::device

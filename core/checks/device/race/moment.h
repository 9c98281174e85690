// Who acted and when, as the race check counts it.
#pragma once

#include "core/base/geometry.h"

#include <cstdint>

namespace warpglass::checks::device {

inline constexpr unsigned most_warps = 32; // in a block

// Numbers the blocks of all grids, one grid after another. A copy counts as a block.
using BlockSerial = std::uint64_t;
// BlockSerial * most_warps + the warp's number in its block.
using WarpSerial = std::uint64_t;
// Each block has a clock, which moves on at each of its barriers, warp syncs, fences and launches.
using Clock = std::uint32_t;

[[nodiscard]] constexpr BlockSerial block_of(WarpSerial warp) {
    return warp / most_warps;
}

struct Moment {
    WarpSerial warp = 0;
    Clock clock = 0;
};

// What a thread knew of its own block when it fenced or launched: all that its warp did before
// `warp`, and all that the others did before `block`.
struct Horizon {
    Clock warp = 0;
    Clock block = 0;
};

} // namespace warpglass::checks::device

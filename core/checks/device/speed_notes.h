// uncoalesced, bank-conflict and divergence: notes for the lines where one is plain and repeated.
#pragma once

#include "core/checks/device/report.h"

namespace warpglass::checks::device {

// Whether a branch splits a whole warp in a short repeating pattern, as `threadIdx.x % 2` does.
// That is the kind of divergence that another choice of threads would remove.
[[nodiscard]] inline bool splits_by_remainder(LaneMask lanes, LaneMask taken) {
    return lanes == all_lanes && taken == std::rotl(taken, 4);
}

void note_costs(const std::vector<LineCost>& costs, Report& report);
// `splits` counts the branches for which splits_by_remainder held.
void note_divergence(const std::map<SourceLine, std::uint64_t>& splits, Report& report);

} // namespace warpglass::checks::device

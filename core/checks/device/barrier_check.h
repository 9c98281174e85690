// divergent-barrier: a barrier, or a warp mask, that only some live threads reach.
// Optimised code cannot be told from an early return, so only the -G build is judged.
#pragma once

#include "core/checks/device/block_log.h"
#include "core/checks/device/code/kernel_code.h"
#include "core/checks/device/report.h"

namespace warpglass::checks::device {

// Who has come to a running block's __syncthreads.
class BarrierArrivals {
public:
    void clear();
    void arrive(const events::Site& site, unsigned warp, LaneMask lanes);
    // None if the whole block was at one barrier.
    [[nodiscard]] std::optional<ThinBarrier> release(const LaunchShape& shape);

private:
    std::optional<events::Site> site_;
    std::optional<events::Site> other_;
    std::array<LaneMask, most_warps> lanes_{}; // at `site_`
};

class BarrierCheck {
public:
    BarrierCheck(KernelCode& code, Report& report) : code_(code), report_(report) {}

    void on_thin_barrier(const ThinBarrier& barrier, const events::Grid& grid, std::uint64_t block);
    void on_mask_mismatch(const MaskMismatch& mismatch, const events::Grid& grid,
                          std::uint64_t block);

private:
    KernelCode& code_;
    Report& report_;
};

} // namespace warpglass::checks::device

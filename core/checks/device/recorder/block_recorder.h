// One worker's share of a trace, from one commit to the next.
#pragma once

#include "core/checks/device/memory/access.h"
#include "core/checks/device/race/moment.h"
#include "core/checks/device/recorder/recorder.h"

#include <array>

namespace warpglass::checks::device {

class BlockRecorder {
public:
    explicit BlockRecorder(Recorder& recorder) : recorder_(recorder) {}

    void begin_block(const LaunchShape& shape, std::uint64_t block, unsigned sm);
    // `start` is the address of the access's buffer, or 0.
    void on_access(const ArrayAccess& access, Address start) {
        WarpSummary& summary = warps_[access.head.warp];
        (access.head.kind == AccessKind::read ? summary.read : summary.wrote) |= access.head.lanes;
        if (pending_bytes_ < recorder_.room()) {
            keep_detail(access, start);
        } else {
            pending_.detail.complete = false;
        }
    }
    void on_barrier() { ++epoch_; }
    void end_block();
    void commit();
    void discard();

private:
    void keep_detail(const ArrayAccess& access, Address start);

    Recorder& recorder_;
    Recorder::Share pending_;
    std::uint64_t pending_bytes_ = 0;
    std::uint64_t first_warp_ = 0;
    unsigned warp_count_ = 0; // 0 between blocks
    std::uint32_t epoch_ = 0;
    std::array<WarpSummary, most_warps> warps_;
};

} // namespace warpglass::checks::device

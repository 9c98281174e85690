// What the threads of one running block come after: happens-before, from their side.
//
// It is lenient wherever real programs are: any atomic or volatile read acquires, with or without a
// fence after it; a fence covers its whole warp; shuffles and votes order their lanes; and a named
// barrier counts for the whole block.
#pragma once

#include "core/checks/device/memory/footprint.h"
#include "core/checks/device/race/grid_order.h"
#include "core/checks/device/race/releases.h"

#include <array>
#include <vector>

namespace warpglass::checks::device {

class BlockOrder {
public:
    // Without `grids`, it is only ever asked about the block's own past.
    BlockOrder(Releases& releases, const GridOrder* grids) : releases_(releases), grids_(grids) {}

    void begin(BlockSerial block, const LaunchShape& shape);
    // Stands in for a block at an earlier time, knowing only of its barriers.
    void pose(BlockSerial block, Horizon known) {
        block_ = block;
        clock_ = known.warp;
        barrier_ = known.block;
    }
    void on_barrier();
    void on_warp_sync(unsigned warp, LaneMask lanes);
    void on_fence(unsigned warp, events::Scope scope);
    // Moves the clock on, and gives what the warp knows.
    Horizon pass(unsigned warp);
    void release(unsigned warp, Address location);
    // On a GPU, the write that a read saw may be told after it. So the acquire takes effect only at
    // the warp's next event, for which `catch_up` is called first.
    void acquire(unsigned warp, unsigned lane, Address location);
    void catch_up(unsigned warp) {
        if ((acquiring_ >> warp & 1U) != 0) {
            finish_acquire(warp);
        }
    }

    [[nodiscard]] BlockSerial block() const { return block_; }
    [[nodiscard]] Horizon horizon() const { return {clock_, barrier_}; }
    [[nodiscard]] Moment now(unsigned warp) const { return {block_ * most_warps + warp, clock_}; }
    // A volatile write that releases is published along with what came before the fence.
    [[nodiscard]] Moment releasing(unsigned warp) const;
    [[nodiscard]] bool has_fenced() const { return fenced_.in_block.warp != 0; }
    [[nodiscard]] bool has_releases() const { return !releases_.empty(); }
    [[nodiscard]] const GridOrder* grids() const { return grids_; }

    // The lanes of `warp` that come after a moment of another warp.
    [[nodiscard]] LaneMask lanes_after(Moment earlier, unsigned warp) const;
    // Whether all of a warp comes after its own earlier moment.
    [[nodiscard]] bool warp_met_since(Moment earlier) const {
        return earlier.clock < std::max(barrier_, warps_[earlier.warp % most_warps].all_met);
    }
    // The lanes that come after what one lane of their own warp did.
    [[nodiscard]] LaneMask lanes_after_lane(Moment earlier, unsigned lane) const;

private:
    using LaneClocks = std::array<Clock, warp_size>;
    struct Fenced {
        Horizon in_block;
        Horizon everywhere;
    };
    struct Warp {
        Clock all_met = 0;
        Fenced fenced;
        LaneMask acquiring = 0;
        std::vector<Address> locations;         // by lane, of those that are acquiring
        std::vector<Releases::Number> acquired; // by lane; empty until one has
        std::vector<LaneClocks> met;            // [i][j]: lane i comes after lane j before this
    };

    Warp& change(unsigned warp);
    void finish_acquire(unsigned warp);
    [[nodiscard]] LaneMask lanes_that_acquired(Moment earlier, unsigned warp) const;

    Releases& releases_;
    const GridOrder* grids_;
    BlockSerial block_ = 0;
    LaunchShape shape_;
    Clock clock_ = 0;
    Clock barrier_ = 0;
    Fenced fenced_;                // the latest fences of any warp
    Fenced fenced_before_barrier_; // and those of them that all warps know of
    Releases::Number most_acquired_ = 0;
    Releases::Number all_acquired_ = 0;
    std::uint32_t changed_ = 0; // a bit for each warp
    std::uint32_t acquiring_ = 0;
    std::array<Warp, most_warps> warps_;
};

} // namespace warpglass::checks::device

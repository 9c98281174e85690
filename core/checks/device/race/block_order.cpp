#include "core/checks/device/race/block_order.h"

#include <algorithm>

namespace warpglass::checks::device {

void BlockOrder::begin(BlockSerial block, const LaunchShape& shape) {
    for_each_lane(changed_, [&](unsigned number) {
        Warp& warp = warps_[number];
        warp.all_met = 0;
        warp.fenced = {};
        warp.acquiring = 0;
        warp.acquired.clear();
        warp.met.clear();
    });
    block_ = block;
    shape_ = shape;
    clock_ = barrier_ = 0;
    fenced_ = fenced_before_barrier_ = {};
    most_acquired_ = all_acquired_ = 0;
    changed_ = acquiring_ = 0;
}

void BlockOrder::on_barrier() {
    for_each_lane(acquiring_, [&](unsigned warp) { finish_acquire(warp); });
    barrier_ = ++clock_;
    fenced_before_barrier_ = fenced_;
    all_acquired_ = most_acquired_;
}

void BlockOrder::on_warp_sync(unsigned warp, LaneMask lanes) {
    catch_up(warp);
    Warp& state = change(warp);
    ++clock_;
    if (!state.acquired.empty()) {
        Releases::Number most = 0;
        for_each_lane(lanes, [&](unsigned lane) { most = std::max(most, state.acquired[lane]); });
        for_each_lane(lanes, [&](unsigned lane) { state.acquired[lane] = most; });
    }
    if (lanes == shape_.lanes_of(warp)) {
        state.all_met = clock_;
        return;
    }
    state.met.resize(warp_size);
    LaneClocks joined{};
    for_each_lane(lanes, [&](unsigned lane) {
        for (unsigned other = 0; other < warp_size; ++other) {
            joined[other] = std::max(joined[other], state.met[lane][other]);
        }
    });
    for_each_lane(lanes, [&](unsigned lane) { joined[lane] = clock_; });
    for_each_lane(lanes, [&](unsigned lane) { state.met[lane] = joined; });
}

void BlockOrder::on_fence(unsigned warp, events::Scope scope) {
    const Horizon known = pass(warp);
    Fenced& fenced = change(warp).fenced;
    fenced.in_block = fenced_.in_block = known;
    if (scope != events::Scope::block) {
        fenced.everywhere = fenced_.everywhere = known;
    }
}

Horizon BlockOrder::pass(unsigned warp) {
    catch_up(warp);
    return {++clock_, barrier_};
}

void BlockOrder::release(unsigned warp, Address location) {
    // All threads fence, all meet at a barrier, and one raises the flag for them.
    const auto with_others = [](Horizon own, Horizon others) {
        return Horizon{own.warp, std::max(own.block, others.warp)};
    };
    const Fenced& own = warps_[warp].fenced;
    const Horizon in_block = with_others(own.in_block, fenced_before_barrier_.in_block);
    if (in_block.warp != 0 || in_block.block != 0) {
        releases_.add(location, now(warp).warp, in_block,
                      with_others(own.everywhere, fenced_before_barrier_.everywhere));
    }
}

void BlockOrder::acquire(unsigned warp, unsigned lane, Address location) {
    Warp& state = change(warp);
    state.locations.resize(warp_size);
    state.locations[lane] = location;
    state.acquiring |= lane_bit(lane);
    acquiring_ |= 1U << warp;
}

Moment BlockOrder::releasing(unsigned warp) const {
    const Clock fence = warps_[warp].fenced.in_block.warp;
    return {now(warp).warp, fence > barrier_ ? fence - 1 : clock_};
}

LaneMask BlockOrder::lanes_after(Moment earlier, unsigned warp) const {
    const BlockSerial block = block_of(earlier.warp);
    if (block == block_) {
        return earlier.clock < barrier_ ? all_lanes : lanes_that_acquired(earlier, warp);
    }
    if (grids_->is_current(block)) {
        return lanes_that_acquired(earlier, warp);
    }
    // What an ancestor had acquired when it launched is not kept, so all that was published counts.
    const bool published =
        grids_->is_kin(block) && releases_.first_to_publish(earlier, false) != Releases::never;
    return published || grids_->precedes(earlier) ? all_lanes : lanes_that_acquired(earlier, warp);
}

LaneMask BlockOrder::lanes_after_lane(Moment earlier, unsigned lane) const {
    const auto warp = static_cast<unsigned>(earlier.warp % most_warps);
    LaneMask after = lane_bit(lane) | lanes_that_acquired(earlier, warp);
    const std::vector<LaneClocks>& met = warps_[warp].met;
    for (unsigned other = 0; other < met.size(); ++other) {
        after |= earlier.clock < met[other][lane] ? lane_bit(other) : 0;
    }
    return after;
}

BlockOrder::Warp& BlockOrder::change(unsigned warp) {
    changed_ |= 1U << warp;
    return warps_[warp];
}

void BlockOrder::finish_acquire(unsigned warp) {
    Warp& state = warps_[warp];
    if (!releases_.empty()) {
        state.acquired.resize(warp_size);
        for_each_lane(state.acquiring, [&](unsigned lane) {
            const Releases::Number number = releases_.latest_at(state.locations[lane]);
            state.acquired[lane] = std::max(state.acquired[lane], number);
            most_acquired_ = std::max(most_acquired_, number);
        });
    }
    state.acquiring = 0;
    acquiring_ &= ~(1U << warp);
}

LaneMask BlockOrder::lanes_that_acquired(Moment earlier, unsigned warp) const {
    if (most_acquired_ == 0) {
        return 0;
    }
    const Releases::Number needed =
        releases_.first_to_publish(earlier, block_of(earlier.warp) == block_);
    if (needed <= all_acquired_) {
        return all_lanes;
    }
    LaneMask lanes = 0;
    const std::vector<Releases::Number>& acquired = warps_[warp].acquired;
    for (unsigned lane = 0; lane < acquired.size(); ++lane) {
        lanes |= needed <= acquired[lane] ? lane_bit(lane) : 0;
    }
    return lanes;
}

} // namespace warpglass::checks::device

#include "core/checks/device/race/grid_order.h"

#include <algorithm>
#include <limits>

namespace warpglass::checks::device {
namespace {

bool siblings_ordered(const GridOrder::Work& first, const GridOrder::Work& second) {
    using enum events::ChildStream;
    if (first.stream == tail || second.stream == tail) {
        return true;
    }
    if (first.stream == fire_and_forget || second.stream == fire_and_forget) {
        return false;
    }
    if (first.stream == block_default && second.stream == block_default) {
        return first.launcher.block == second.launcher.block;
    }
    return first.launcher == second.launcher;
}

} // namespace

void GridOrder::on_synchronise(const events::Call& call, const events::Synchronisation& step) {
    streams_.on_synchronise(call, step);
    has_unblocked_ |= step.kind == events::Synchronisation::Kind::new_unblocked_stream;
}

bool GridOrder::settle() {
    const bool all_over = std::ranges::all_of(latest_, [&](const auto& entry) {
        return orders_all(entry.first) || streams_.host_waited_for(entry.second);
    });
    if (all_over) {
        latest_.clear();
        works_.clear();
    }
    return all_over;
}

bool GridOrder::begin_transfer(const events::Call& call, StreamOrder::Work queued) {
    if (orders_all(queued.stream) || (works_.empty() && streams_.host_waited_for(queued))) {
        return false;
    }
    push({.name = call.name, .line = call.line(), .queued = queued});
    return true;
}

void GridOrder::expect_host_grid(const events::Call& call) {
    host_grid_ = {.line = call.line(), .queued = streams_.on_launch(call)};
    children_.clear();
}

void GridOrder::begin_grid(const events::Grid& grid) {
    auto child = children_.extract(grid.id);
    Work work = child.empty() ? host_grid_ : std::move(child.mapped());
    work.grid = grid.id;
    work.shape = grid.shape;
    work.name = grid.symbol;
    push(std::move(work));
    launch_points_.clear();
}

void GridOrder::on_launch_point(WarpSerial warp, LaneMask lanes, Horizon known) {
    for_each_lane(lanes, [&](unsigned lane) {
        launch_points_.emplace(std::pair{warp, lane}, known);
    });
}

void GridOrder::on_child_launch(const events::ChildLaunch& launch) {
    constexpr Clock end_of_time = std::numeric_limits<Clock>::max();
    Horizon known{end_of_time, end_of_time};
    const std::pair thread{(current().first_block + launch.thread.block) * most_warps +
                               launch.thread.warp(),
                           launch.thread.lane()};
    if (const auto point = launch_points_.lower_bound(thread);
        point != launch_points_.end() && point->first == thread) {
        known = point->second;
        launch_points_.erase(point);
    }
    if (launch.error == CudaError::success) {
        children_[launch.id] = {.line = launch.line,
                                .queued = current().queued,
                                .depth = current().depth + 1,
                                .parent = works_.size() - 1,
                                .launcher = launch.thread,
                                .known = known,
                                .stream = launch.stream};
    }
}

bool GridOrder::precedes(Moment moment) const {
    const std::size_t earlier = index_of(block_of(moment.warp));
    return is_kin(block_of(moment.warp))
               ? kin_precedes(earlier, moment)
               : streams_.precedes(works_[earlier].queued, current().queued.stream);
}

void GridOrder::push(Work work) {
    work.first_block = next_block_;
    next_block_ += work.shape.grid.count();
    if (work.depth == 0) {
        family_start_ = work.first_block;
        latest_[work.queued.stream] = work.queued;
    }
    works_.push_back(std::move(work));
}

std::size_t GridOrder::index_of(BlockSerial block) const {
    const auto after = std::ranges::upper_bound(works_, block, {}, &Work::first_block);
    return static_cast<std::size_t>(after - works_.begin()) - 1;
}

bool GridOrder::kin_precedes(std::size_t earlier, Moment moment) const {
    const Work* first = &works_[earlier];
    const Work* second = &current();
    while (second->depth > first->depth + 1) {
        second = &works_[second->parent];
    }
    if (second->depth > first->depth && second->parent == earlier) {
        if (second->stream == events::ChildStream::tail) {
            return true;
        }
        const bool own_block = block_of(moment.warp) == first->first_block + second->launcher.block;
        const bool own_warp = moment.warp % most_warps == second->launcher.warp();
        return own_block && moment.clock < (own_warp ? second->known.warp : second->known.block);
    }
    while (first->depth != second->depth || first->parent != second->parent) {
        const Work*& deeper = first->depth > second->depth ? first : second;
        deeper = &works_[deeper->parent];
    }
    return siblings_ordered(*first, *second);
}

} // namespace warpglass::checks::device

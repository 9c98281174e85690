#include "core/checks/device/array_finder.h"

namespace warpglass::checks::device {
namespace {

Target nearest_shared_array(const std::vector<PlacedArray>& arrays, Address address) {
    constexpr std::uint64_t underrun_weight = 2;
    Target best;
    std::uint64_t best_distance = ~std::uint64_t{0};
    for (std::uint32_t index = 0; index < arrays.size(); ++index) {
        const PlacedArray& array = arrays[index];
        const auto offset = static_cast<std::int32_t>(address - array.start);
        const std::uint64_t past = offset + 1 - std::min<std::uint64_t>(offset + 1, array.bytes);
        const std::uint64_t distance = offset < 0 ? -std::int64_t{offset} * underrun_weight : past;
        if (distance < best_distance) {
            best = {array.buffer, index, array.start, array.bytes};
            best_distance = distance;
        }
    }
    return best;
}

// A GPU keeps the driver's and the compiler's own data among the buffers.
bool may_be_unnamed(const SharedState& state, const Buffer& nearest, Address address) {
    constexpr std::uint64_t sure_reach = std::uint64_t{64} << 10U;
    const bool is_variable = nearest.kind == BufferKind::variable;
    const std::uint64_t reach = is_variable && state.has_unnamed_neighbours ? 0 : sure_reach;
    return address - (nearest.address - reach) >= nearest.bytes + 2 * reach;
}

// A load that the compiler has widened may hang over the end with parts that nothing uses.
unsigned bytes_that_matter(const events::WarpAccess& access) {
    const bool trims = access.kind == AccessKind::read && access.used_parts != 0;
    return trims ? access.size / access.parts * std::bit_width(access.used_parts) : access.size;
}

} // namespace

Target find_target(const SharedState& state, events::Space space, Address address) {
    if (space == events::Space::shared) {
        return nearest_shared_array(state.running.shared_arrays, address);
    }
    const BufferId id = state.context.buffers.nearest(address);
    if (id == no_buffer) {
        return {};
    }
    const Buffer& buffer = state.context.buffers[id];
    if (state.context.engine == Engine::gpu && may_be_unnamed(state, buffer, address)) {
        return {};
    }
    return {.buffer = id, .start = buffer.address, .bytes = buffer.freed ? 0 : buffer.bytes};
}

std::vector<LaneGroup> group_lanes(const SharedState& state, const events::WarpAccess& access) {
    const unsigned bytes = bytes_that_matter(access);
    std::vector<LaneGroup> groups;
    Target target;
    for_each_lane(access.lanes, [&](unsigned lane) {
        const Address address = access.address_of(lane);
        if (address - target.start >= target.bytes) {
            target = find_target(state, access.space, address);
        }
        const std::uint64_t offset = address - target.start;
        const bool stray =
            offset >= target.bytes || bytes > target.bytes - offset || address % access.size != 0;
        const bool before = address < target.start;
        auto group = std::ranges::find_if(groups, [&](const LaneGroup& each) {
            return each.target.buffer == target.buffer && each.stray == stray &&
                   each.before == before;
        });
        if (group == groups.end()) {
            group = groups.insert(group, {target, 0, stray, before});
        }
        group->lanes |= lane_bit(lane);
    });
    return groups;
}

} // namespace warpglass::checks::device

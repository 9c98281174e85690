#include "core/checks/device/race/releases.h"

#include <algorithm>

namespace warpglass::checks::device {

void Releases::add(Address location, WarpSerial warp, Horizon in_block, Horizon everywhere) {
    locations_[location] = ++latest_;
    extend(own_block_.warps, warp, in_block.warp);
    extend(own_block_.blocks, block_of(warp), in_block.block);
    extend(everyone_.warps, warp, everywhere.warp);
    extend(everyone_.blocks, block_of(warp), everywhere.block);
}

void Releases::clear() {
    if (!empty()) {
        *this = Releases();
    }
}

Releases::Number Releases::latest_at(Address location) const {
    const auto found = locations_.find(location);
    return found == locations_.end() ? 0 : found->second;
}

Releases::Number Releases::first_to_publish(Moment moment, bool to_own_block) const {
    if (empty()) {
        return never;
    }
    const Audience& audience = to_own_block ? own_block_ : everyone_;
    return std::min(first_past(audience.warps, moment.warp, moment.clock),
                    first_past(audience.blocks, block_of(moment.warp), moment.clock));
}

void Releases::extend(Histories& histories, std::uint64_t key, Clock before) const {
    if (before == 0) {
        return;
    }
    std::vector<Step>& steps = histories[key];
    if (steps.empty() || steps.back().before < before) {
        steps.push_back({before, latest_});
    }
}

Releases::Number Releases::first_past(const Histories& histories, std::uint64_t key, Clock clock) {
    const auto history = histories.find(key);
    if (history == histories.end()) {
        return never;
    }
    const auto step = std::ranges::upper_bound(history->second, clock, {}, &Step::before);
    return step == history->second.end() ? never : step->number;
}

} // namespace warpglass::checks::device

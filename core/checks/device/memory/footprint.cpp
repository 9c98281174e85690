#include "core/checks/device/memory/footprint.h"

#include <algorithm>

namespace warpglass::checks::device {
namespace {

// Tells new keys from repeated ones, among the 64 at most that one access has.
class SeenKeys {
public:
    bool insert(std::uint64_t key) {
        const auto folded = static_cast<std::uint32_t>(key ^ key >> 31U) | 0x80000000U;
        for (std::uint32_t at = folded * 0x9e3779b1U >> 25U;; at = (at + 1) % slots_.size()) {
            if (slots_[at] == folded) {
                return false;
            }
            if (slots_[at] == 0) {
                slots_[at] = folded;
                return true;
            }
        }
    }

private:
    std::array<std::uint32_t, 128> slots_{};
};

} // namespace

bool Footprint::same_offsets(const Address* addresses, Address origin) const {
    std::uint64_t difference = 0;
    if (lanes_ == all_lanes) {
        for (unsigned lane = 0; lane < warp_size; ++lane) {
            difference |= (addresses[lane] - origin) ^ offsets_[lane];
        }
    } else {
        for_each_lane(lanes_, [&](unsigned lane) {
            difference |= (addresses[lane] - origin) ^ offsets_[lane];
        });
    }
    return difference == 0;
}

void Footprint::rebuild(const events::WarpAccess& access, Address origin) {
    lanes_ = access.lanes;
    size_ = access.size;
    space_ = access.space;
    regular_ = access.addresses == nullptr;
    stride_ = access.stride;
    lane_count_ = static_cast<std::uint8_t>(std::popcount(lanes_));
    costs_known_ = 0;

    const unsigned first = lowest_lane(lanes_);
    if (regular_ && (stride_ == 0 || stride_ == size_) &&
        lanes_ == lane_range(first, lane_count_)) {
        spans_[0] = {0, static_cast<std::uint8_t>(first), lane_count_,
                     stride_ != 0 && lane_count_ > 1};
        span_count_ = 1;
    } else {
        split_lanes(access, origin);
    }

    std::int64_t low = 0;
    std::int64_t high = 0;
    std::uint64_t bits = 0;
    for (const Span& span : spans()) {
        low = std::min(low, span.offset);
        high = std::max(high, span.offset + span.bytes(size_));
        bits |= static_cast<std::uint64_t>(span.offset);
    }
    low_ = low;
    extent_ = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
    offset_bits_ = bits;
}

void Footprint::split_lanes(const events::WarpAccess& access, Address origin) {
    LaneMask repeats = 0; // lanes at the address of the lane before
    LaneMask follows = 0; // lanes just past it
    std::uint64_t previous = 0;
    const std::uint64_t size = size_;
    for_each_lane(lanes_, [&](unsigned lane) {
        const std::uint64_t offset = access.address_of(lane) - origin;
        offsets_[lane] = offset;
        repeats |= static_cast<LaneMask>(offset == previous) << lane;
        follows |= static_cast<LaneMask>(offset == previous + size) << lane;
        previous = offset;
    });

    unsigned count = 0;
    for (LaneMask left = lanes_; left != 0;) {
        const unsigned lane = lowest_lane(left);
        const auto same = static_cast<unsigned>(std::countr_one(repeats >> lane >> 1U));
        const auto steps = static_cast<unsigned>(std::countr_one(follows >> lane >> 1U));
        const unsigned length = 1 + same + steps;
        spans_[count++] = {static_cast<std::int64_t>(offsets_[lane]),
                           static_cast<std::uint8_t>(lane), static_cast<std::uint8_t>(length),
                           steps != 0};
        left &= ~lane_range(lane, length);
    }
    span_count_ = count;
}

Footprint::Cost Footprint::sector_cost(unsigned phase) const {
    SeenKeys seen;
    unsigned sectors = 0;
    unsigned bytes = 0;
    for (const Span& span : spans()) {
        const std::uint64_t start = phase + span.offset - low_ / sector_bytes * sector_bytes +
                                    sector_bytes; // keeps the phase, and is never negative
        const std::uint64_t last = (start + span.bytes(size_) - 1) / sector_bytes;
        for (std::uint64_t sector = start / sector_bytes; sector <= last; ++sector) {
            sectors += seen.insert(sector) ? 1 : 0;
        }
        bytes += span.bytes(size_);
    }
    const unsigned needed = std::min(sectors, (bytes + sector_bytes - 1) / sector_bytes);
    return {static_cast<std::uint8_t>(sectors), static_cast<std::uint8_t>(needed)};
}

// A pass serves one word from each of 32 banks, so wide accesses see fewer and wider banks.
Footprint::Cost Footprint::bank_cost(unsigned phase) const {
    constexpr unsigned pass_bytes = 128;
    const unsigned unit = std::max<unsigned>(size_, 4);
    const auto unit_shift = static_cast<unsigned>(std::countr_zero(unit));
    const unsigned banks = pass_bytes / unit;
    SeenKeys seen;
    std::array<std::uint8_t, warp_size> depth{};
    unsigned units = 0;
    for (const Span& span : spans()) {
        const auto start = static_cast<std::uint32_t>(phase + span.offset);
        const unsigned count = (((start & (unit - 1)) + span.bytes(size_) - 1) >> unit_shift) + 1;
        for (unsigned nth = 0; nth < count; ++nth) {
            const std::uint32_t index = (start + nth * unit) >> unit_shift;
            const unsigned is_new = seen.insert(index) ? 1 : 0;
            depth[index & (banks - 1)] += is_new;
            units += is_new;
        }
    }
    return {*std::ranges::max_element(depth),
            static_cast<std::uint8_t>((units + banks - 1) / banks)};
}

} // namespace warpglass::checks::device

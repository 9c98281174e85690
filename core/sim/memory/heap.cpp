#include "core/sim/memory/heap.h"

#include <algorithm>

namespace warpglass::sim {
namespace {

constexpr std::uint64_t heap_grain = 16;
// Keeps an overrun out of the next allocation.
constexpr std::uint64_t heap_gap = 240;

} // namespace

Heap::Heap(GlobalMemory& memory, RegionKind kind, std::uint64_t capacity)
    : memory_(memory), left_(capacity), span_(capacity / heap_grain * (heap_grain + heap_gap)),
      begin_(memory.require(span_, kind)), next_(begin_) {}

Heap::~Heap() {
    memory_.release(begin_);
}

Address Heap::first_fit(Address from, std::uint64_t bytes) const {
    for (auto live = live_.lower_bound(from);
         live != live_.end() && live->first < from + bytes + heap_gap; ++live) {
        from = live->first + live->second + heap_gap;
    }
    return from + bytes <= begin_ + span_ ? from : 0;
}

Address Heap::allocate(std::uint64_t bytes) {
    const std::uint64_t taken = round_up(std::max<std::uint64_t>(bytes, 1), heap_grain);
    if (bytes > left_ || taken > left_) {
        return 0;
    }
    Address start = first_fit(next_, taken);
    if (start == 0) {
        start = first_fit(begin_, taken);
    }
    if (start != 0) {
        live_[start] = taken;
        left_ -= taken;
        next_ = start + taken + heap_gap;
    }
    return start;
}

void Heap::release(Address start) {
    if (const auto found = live_.find(start); found != live_.end()) {
        left_ += found->second;
        live_.erase(found);
    }
}

} // namespace warpglass::sim

#include "core/checks/device/race/slabs.h"

#include "core/base/huge_pages.h"

#include <sys/mman.h>

#include <new>

namespace warpglass::checks::device {

void Slabs::Unmap::operator()(void* start) const {
    munmap(start, bytes);
}

void* Slabs::take(std::size_t bytes) {
    constexpr std::size_t cache_line = 64;
    if (std::align(cache_line, bytes, next_, left_) == nullptr) {
        add_slab();
    }
    void* piece = next_;
    next_ = static_cast<std::byte*>(next_) + bytes;
    left_ -= bytes;
    bytes_ += bytes;
    return piece;
}

void Slabs::add_slab() {
    constexpr std::size_t small_slabs = 4;
    const bool huge = slabs_.size() >= small_slabs;
    left_ = huge ? 8 * huge_page : small_bytes;
    next_ = mmap(nullptr, left_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (next_ == MAP_FAILED) {
        left_ = 0;
        throw std::bad_alloc();
    }
    slabs_.emplace_back(next_, Unmap{left_});
    if (huge) {
        std::align(huge_page, huge_page, next_, left_);
        madvise(next_, left_, MADV_HUGEPAGE);
    }
}

} // namespace warpglass::checks::device

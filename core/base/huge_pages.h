// Page faults are most of the cost of filling a large array.
#pragma once

#include <sys/mman.h>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <stop_token>

namespace warpglass {

inline constexpr std::uintptr_t huge_page = std::uintptr_t{2} << 20U;

// For memory that has not been touched yet.
inline void prefer_huge_pages(const void* memory, std::size_t bytes) {
    const auto start = reinterpret_cast<std::uintptr_t>(memory);
    const std::uintptr_t first = (start + huge_page - 1) / huge_page * huge_page;
    if (first + huge_page <= start + bytes) {
        const int callers_errno = errno;
        madvise(reinterpret_cast<void*>(first), (start + bytes - first) / huge_page * huge_page,
                MADV_HUGEPAGE);
        errno = callers_errno;
    }
}

// It changes no byte, and works from the end, so that it meets a thread that fills the memory from
// the start. Older kernels do nothing.
inline void fault_pages_in(const std::stop_token& stop, const void* memory, std::size_t bytes) {
    const auto start = reinterpret_cast<std::uintptr_t>(memory);
    for (std::uintptr_t end = (start + bytes) / huge_page * huge_page;
         end >= start + huge_page && !stop.stop_requested(); end -= huge_page) {
        madvise(reinterpret_cast<void*>(end - huge_page), huge_page, MADV_POPULATE_WRITE);
    }
}

} // namespace warpglass

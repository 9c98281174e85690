// new and delete for libraries in the learner's process: see warpglass_guest_library.
// The array, sized and nothrow forms come to these through the C++ runtime.
#include <oneapi/tbb/scalable_allocator.h>

#include <sys/mman.h>

#include <cstdint>
#include <new>

void* operator new(std::size_t bytes) {
    void* memory = scalable_malloc(bytes);
    if (memory == nullptr) {
        throw std::bad_alloc();
    }
    // Page faults are most of the cost of filling a large trace or snapshot.
    constexpr std::uintptr_t huge_page = std::uintptr_t{2} << 20U;
    if (bytes >= 2 * huge_page) {
        const std::uintptr_t start = reinterpret_cast<std::uintptr_t>(memory);
        const std::uintptr_t first = (start + huge_page - 1) / huge_page * huge_page;
        madvise(reinterpret_cast<void*>(first), (start + bytes - first) / huge_page * huge_page,
                MADV_HUGEPAGE);
    }
    return memory;
}

void* operator new(std::size_t bytes, std::align_val_t alignment) {
    void* memory =
        scalable_aligned_malloc(bytes == 0 ? 1 : bytes, static_cast<std::size_t>(alignment));
    return memory != nullptr ? memory : throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
    scalable_free(memory);
}

void operator delete(void* memory, std::size_t) noexcept {
    scalable_free(memory);
}

void operator delete(void* memory, std::align_val_t) noexcept {
    scalable_aligned_free(memory);
}

void operator delete(void* memory, std::size_t, std::align_val_t) noexcept {
    scalable_aligned_free(memory);
}

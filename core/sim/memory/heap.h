// Small allocations out of one region, for malloc in kernels and the device runtime's buffers.
// Freed addresses come back as late as can be, so that a use after free stays recognisable.
#pragma once

#include "core/sim/memory/global_memory.h"

namespace warpglass::sim {

class Heap {
public:
    // `capacity` is how much may be in use at a time.
    Heap(GlobalMemory& memory, RegionKind kind, std::uint64_t capacity);
    ~Heap();
    Heap(const Heap&) = delete;
    Heap& operator=(const Heap&) = delete;

    // Aligned to 16; 0 if it is full.
    [[nodiscard]] Address allocate(std::uint64_t bytes);
    // Does nothing unless an allocation starts there.
    void release(Address start);

private:
    [[nodiscard]] Address first_fit(Address from, std::uint64_t bytes) const;

    GlobalMemory& memory_;
    std::uint64_t left_;
    std::uint64_t span_;
    Address begin_;
    Address next_;
    std::map<Address, std::uint64_t> live_;
};

} // namespace warpglass::sim

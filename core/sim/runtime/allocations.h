// The memory that the runtime knows of, which is what it judges a pointer by.
#pragma once

#include "core/sim/device.h"

#include <cstdint>
#include <map>

namespace warpglass::sim::runtime {

struct Allocation {
    enum class Kind : std::uint8_t {
        device,
        managed,
        pinned,
        registered, // the program's own memory, after cudaHostRegister
        variable,   // __device__ or __constant__
        managed_variable,
    };
    Kind kind = Kind::device;
    Address start = 0;
    std::uint64_t bytes = 0;
    unsigned host_flags = 0; // of pinned and registered memory

    [[nodiscard]] bool is_managed() const {
        return kind == Kind::managed || kind == Kind::managed_variable;
    }
    [[nodiscard]] bool is_page_locked() const {
        return kind == Kind::pinned || kind == Kind::registered;
    }
    [[nodiscard]] bool is_variable() const {
        return kind == Kind::variable || kind == Kind::managed_variable;
    }
    // `from` must lie inside.
    [[nodiscard]] bool holds(Address from, std::uint64_t count) const {
        return count <= start + bytes - from;
    }
};

class Allocations {
public:
    void add(const Allocation& allocation) { by_start_[allocation.start] = allocation; }
    void remove(Address start) { by_start_.erase(start); }
    void remove_all_but_variables() {
        std::erase_if(by_start_, [](const auto& entry) { return !entry.second.is_variable(); });
    }

    // Null if there is none.
    [[nodiscard]] const Allocation* overlapping(Address start, std::uint64_t bytes) const {
        auto after = by_start_.lower_bound(start + bytes);
        if (after == by_start_.begin()) {
            return nullptr;
        }
        const Allocation& last = (--after)->second;
        return start < last.start + last.bytes ? &last : nullptr;
    }
    [[nodiscard]] const Allocation* containing(Address address) const {
        return overlapping(address, 1);
    }
    [[nodiscard]] const Allocation* starting_at(Address address) const {
        const auto found = by_start_.find(address);
        return found != by_start_.end() ? &found->second : nullptr;
    }

private:
    std::map<Address, Allocation> by_start_;
};

inline Address address_of(const void* pointer) {
    return reinterpret_cast<Address>(pointer);
}

inline void* pointer_to(Address address) {
    return reinterpret_cast<void*>(address);
}

} // namespace warpglass::sim::runtime

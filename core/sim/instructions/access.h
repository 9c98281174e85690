// The way from the lanes' addresses to memory, which loads, stores and atomics share.
//
// Nearly always all lanes fall in one area: one allocation, one shared array, or the stack. That is
// checked for the whole warp at once. Otherwise the lanes are taken area by area, and each group is
// told as an access of its own.
#pragma once

#include "core/sim/decode/lowering.h"
#include "core/sim/machine/block.h"

namespace warpglass::sim {

// A range of addresses that are all reached in the same way.
struct Area {
    enum class Kind : std::uint8_t {
        memory,  // at `host`
        stack,   // the warp's local memory
        stray,   // near a shared array or the stack: loads give zero, and stores are lost
        nowhere, // a fault
    };
    Kind kind = Kind::nowhere;
    events::Space space = events::Space::global;
    Address begin = 0;
    std::uint64_t bytes = 0;
    std::uint8_t* host = nullptr;
    Region* region = nullptr; // of global and constant memory
    Address window = 0;       // what a generic address has more than a shared one

    // The host's address of the device's address 0.
    [[nodiscard]] std::uint8_t* base() const {
        return reinterpret_cast<std::uint8_t*>(reinterpret_cast<Address>(host) - begin);
    }
};

struct Addresses {
    Lanes<Address> at; // lanes outside `lanes` repeat the first one's
    LaneMask lanes = 0;
    bool regular = false; // lane i is at base + i * stride
    bool aligned = false;
    Address base = 0;
    std::int64_t stride = 0;

    // Sums wrap round as a T does.
    template <typename T> void take(const T* row, T offset, LaneMask chosen, unsigned size) {
        lanes = chosen;
        const unsigned first = first_lane(chosen);
        const T lead = row[first] + offset;
        const bool has_neighbour = (chosen >> first & 2U) != 0;
        const T step = has_neighbour ? row[first + 1] - row[first] : size;
        const T start = lead - step * first;
        T differences = 0;
        T low_bits = 0;
        T expected = start;
        WARPGLASS_VECTOR_LOOP
        for (unsigned lane = 0; lane < warp_size; ++lane) {
            const T fill = lane_fill<T>(chosen, lane);
            const T own = row[lane] + offset;
            const T address = lead ^ ((lead ^ own) & fill);
            differences |= (own ^ expected) & fill;
            low_bits |= address;
            at[lane] = address;
            expected += step;
        }
        stride = static_cast<std::make_signed_t<T>>(step);
        base = Address{lead} - static_cast<Address>(stride) * first;
        constexpr std::int64_t longest_stride = std::int64_t{1} << 40U;
        regular = differences == 0 && stride < longest_stride && stride > -longest_stride &&
                  base + static_cast<Address>(stride) * last_lane(chosen) == at[last_lane(chosen)];
        aligned = (low_bits & (size - 1)) == 0;
    }

    [[nodiscard]] Address lead() const { return at[first_lane(lanes)]; }
    [[nodiscard]] bool is_consecutive(unsigned size) const {
        const LaneMask from_first = lanes >> first_lane(lanes);
        return regular && stride == size && (from_first & (from_first + 1)) == 0;
    }

    [[nodiscard]] bool lie_in(const Area& area, unsigned size) const {
        if (area.bytes < size) {
            return false;
        }
        const std::uint64_t last = area.bytes - size;
        if (regular) {
            return lead() - area.begin <= last && at[last_lane(lanes)] - area.begin <= last;
        }
        std::uint64_t signs = 0;
        WARPGLASS_VECTOR_LOOP
        for (unsigned lane = 0; lane < warp_size; ++lane) {
            signs |= (at[lane] - area.begin) | (last - (at[lane] - area.begin));
        }
        return signs >> 63U == 0;
    }
};

[[nodiscard]] inline Area locate_shared(const Block& block, Address address, Address window) {
    const Address index = (address - window + shared_spacing / 2) / shared_spacing - 1;
    if (index >= block.shared_arrays().size()) {
        return {.space = events::Space::shared, .window = window};
    }
    const SharedStorage& array = block.shared_arrays()[index];
    return {Area::Kind::memory,
            events::Space::shared,
            window + (index + 1) * shared_spacing,
            array.bytes,
            array.host,
            nullptr,
            window};
}

// The area that a generic address is in or, of shared and local memory, strayed from.
[[nodiscard]] inline Area locate(Warp& warp, Address address) {
    if (in_window(address, shared_window)) {
        return locate_shared(warp.block(), address, shared_window);
    }
    if (in_window(address, local_window)) {
        return {Area::Kind::stack, events::Space::local, stack_base, warp.local.size()};
    }
    Region* region = warp.block().find_region(address);
    if (region == nullptr) {
        return {};
    }
    const auto space =
        region->kind == RegionKind::constant ? events::Space::constant : events::Space::global;
    return {Area::Kind::memory, space, region->begin, region->bytes, region->host, region};
}

// Of the lanes in `left`, the first one and all that fall in the same area.
struct LaneGroup {
    Area area;
    Addresses addresses;
};
[[gnu::noinline]] void find_group(Warp& warp, const Addresses& all, LaneMask left, bool shared,
                                  unsigned size, LaneGroup& group);

[[gnu::noinline]] void tell_in_own_terms(const Op* op, Warp& warp, const Area& area,
                                         const Addresses& addresses, events::WarpAccess& access);

// After the access. `values` are `size` bytes for each lane.
inline void tell(const Op* op, Warp& warp, AccessKind kind, const Area& area,
                 const Addresses& addresses, const void* values) {
    Block& block = warp.block();
    if (Random* random = block.random(); random != nullptr && random->below(4) == 0) {
        warp.end_turn();
    }
    if (block.observer() == nullptr ||
        (area.region != nullptr && area.region->kind == RegionKind::internal)) {
        return;
    }
    const MemoryForm& form = op->memory;
    events::WarpAccess access{warp.site_of(op),
                              warp.index(),
                              addresses.lanes,
                              kind,
                              area.space,
                              form.ordering,
                              form.scope,
                              static_cast<std::uint8_t>(form.size()),
                              form.parts,
                              form.used_parts,
                              addresses.base,
                              addresses.stride,
                              addresses.regular ? nullptr : addresses.at.data(),
                              static_cast<const std::uint8_t*>(values)};
    if (area.window != 0 || area.space == events::Space::local) {
        tell_in_own_terms(op, warp, area, addresses, access);
    } else {
        block.tell(access);
    }
}

// Tells the access, and throws the Halt. `values` may be null.
[[noreturn]] void fault_at(const Op* op, Warp& warp, AccessKind kind, const LaneGroup& group,
                           const void* values);

// Calls `transfer(area, addresses)`, which must not be handed a fault, for each group of lanes.
// The first input of `op` holds the addresses: as a T, which is 32 bits for the shared space.
template <typename T, typename Transfer>
void for_each_area(const Op* op, Warp& warp, AccessKind kind, const void* values,
                   Transfer transfer) {
    constexpr bool shared = sizeof(T) == 4;
    const unsigned size = op->memory.size();
    Addresses all;
    all.take(warp.row<T>(op->input(0)), static_cast<T>(op->immediate), warp.active(), size);
    const Area whole =
        shared ? locate_shared(warp.block(), all.lead(), 0) : locate(warp, all.lead());
    const bool simple = all.aligned && all.lie_in(whole, size);
    LaneGroup group;
    for (LaneMask left = all.lanes; left != 0;) {
        if (!simple) {
            find_group(warp, all, left, shared, size, group);
            if (group.area.kind == Area::Kind::nowhere || !group.addresses.aligned) {
                fault_at(op, warp, kind, group, values);
            }
        }
        const Addresses& addresses = simple ? all : group.addresses;
        transfer(simple ? whole : group.area, addresses);
        left &= ~addresses.lanes;
    }
}

// Lets the warp see whether a loop reads the same again and again.
[[gnu::noinline]] void note_poll(const Op* op, Warp& warp, const Area& area,
                                 const Addresses& addresses, const void* values);

// For the decoder: an address operand, as an input and an immediate.
struct AddressInput {
    Value base;
    std::int64_t offset = 0;
};
[[nodiscard]] AddressInput address_input(Lowering& l, const ptx::Operand& address, bool shared);
// The ordering and scope that the instruction names.
[[nodiscard]] MemoryForm memory_form(const Lowering& l, events::Ordering unless_named);

} // namespace warpglass::sim

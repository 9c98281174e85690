// Finds the accesses that nothing orders, in global memory or in one block's shared memory.
//
// Each byte remembers its latest write, and enough of the reads and atomics since then that a later
// write is sure to meet one that it does not come after. A third reader adds nothing to two, so
// such bytes are marked as crowded, and the readers of a popular value cost one test each.
//
// Neighbouring lanes are kept together, so a coalesced access is two or three entries, not 32.
#pragma once

#include "core/checks/device/race/block_order.h"
#include "core/checks/device/race/shadow_store.h"

#include <vector>

namespace warpglass::checks::device {

// Two accesses that nothing orders.
struct Conflict {
    struct Side {
        WarpSerial warp = 0;
        LaneMask lanes = 0;    // all that are involved
        std::uint8_t lane = 0; // the one at `offset`
        Role role = Role::read;
        bool is_volatile = false;
        SourceLine line;
    };
    Side earlier;
    Side later;
    std::int64_t offset = 0;
    BufferId buffer = no_buffer;
    bool same_value = false; // the later one writes what an earlier write had left there
};

class Shadow {
public:
    // Accesses come from another grid now; or from another block, or after a barrier.
    void begin_grid() { grid_crowd_ = next_crowd(); }
    void begin_epoch() { epoch_crowd_ = next_crowd(); }
    [[nodiscard]] ShadowStore& store() { return store_; }

    // These add what they find to `found`. `start` is the address of the array.
    void on_access(const ArrayAccess& access, Address start, const BlockOrder& order,
                   std::vector<Conflict>& found);
    void on_transfer(const AccessHead& head, Address start, std::uint64_t bytes,
                     const BlockOrder& order, std::vector<Conflict>& found);

private:
    // One access's visit to one line.
    struct Visit {
        Touch touch;
        Address line = 0;
        const std::uint8_t* values = nullptr; // of the lowest byte in touch.bytes, and on from it
        BufferId buffer = no_buffer;
        Address buffer_start = 0;
        const BlockOrder& order;
        std::vector<Conflict>& found;
    };

    std::uint64_t next_crowd() { return crowds_ += 8; } // leaves room to add a Role
    void visit_range(Visit& visit, Address address, std::uint64_t bytes, std::uint64_t used);
    void overwrite(ShadowLine& line, const Visit& visit);
    void join_crowd(ShadowLine& line, Visit& visit);
    [[nodiscard]] std::uint64_t meet_crowd(ShadowLine& line, const Visit& visit);
    void remember(ShadowLine& line, const Touch& touch);
    [[nodiscard]] bool stores_same_value(const ShadowLine& line, const Visit& visit,
                                         std::uint64_t bytes);

    ShadowStore store_;
    std::uint64_t crowds_ = 16;
    std::uint64_t grid_crowd_ = 8;
    std::uint64_t epoch_crowd_ = 16;
};

// Tells `order` what an atomic or volatile access releases and acquires. Call it after the Shadow.
void synchronise(const ArrayAccess& access, BlockOrder& order);

} // namespace warpglass::checks::device

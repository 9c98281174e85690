// Which bytes of global memory hold a value that something gave them.
#pragma once

#include "core/checks/device/memory/byte_set.h"
#include "core/events/buffer_table.h"
#include "core/events/host_events.h"

#include <atomic>
#include <deque>

namespace warpglass::checks::device {

// Memory that the host can write unseen (managed, pinned) and module variables, which start as
// zeros, count as written from the start.
class WrittenMemory {
public:
    explicit WrittenMemory(const events::BufferTable& buffers) : buffers_(buffers) {}

    // Learns of new buffers. No block may be running.
    void catch_up();

    // A block that is running may ask this: the answer only ever turns true, and then spares work
    // that would have found nothing.
    [[nodiscard]] bool is_whole(BufferId id) const {
        return entries_[id].whole.load(std::memory_order_relaxed);
    }
    [[nodiscard]] const ByteSet& bytes_of(BufferId id) const { return entries_[id].bytes; }

    void add(BufferId id, std::uint64_t offset, std::uint64_t bytes);
    void on_fill(const events::Region& region);
    void on_copy(const events::Copy& copy);
    // For when writes went unseen.
    void assume_all_written();

private:
    struct Entry {
        ByteSet bytes;
        std::atomic<bool> whole{false};
    };

    const events::BufferTable& buffers_;
    std::deque<Entry> entries_;
};

} // namespace warpglass::checks::device

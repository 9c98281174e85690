#include "core/checks/device/memory/written_memory.h"

namespace warpglass::checks::device {

void WrittenMemory::catch_up() {
    for (auto id = static_cast<BufferId>(entries_.size()); id < buffers_.size(); ++id) {
        const Buffer& buffer = buffers_[id];
        entries_.emplace_back().bytes.reset(buffer.bytes);
        const bool starts_unwritten =
            buffer.kind == BufferKind::device || buffer.kind == BufferKind::device_heap;
        if (!starts_unwritten) {
            add(id, 0, buffer.bytes);
        }
    }
}

void WrittenMemory::add(BufferId id, std::uint64_t offset, std::uint64_t bytes) {
    Entry& entry = entries_[id];
    entry.bytes.add(offset, bytes);
    if (entry.bytes.full()) {
        entry.whole.store(true, std::memory_order_relaxed);
    }
}

void WrittenMemory::on_fill(const events::Region& region) {
    catch_up();
    const BufferId id = buffers_.containing(region.start);
    for (std::uint64_t row = 0; id != no_buffer && row < region.rows; ++row) {
        add(id, region.start - buffers_[id].address + row * region.pitch, region.width);
    }
}

void WrittenMemory::on_copy(const events::Copy& copy) {
    catch_up();
    const BufferId source = buffers_.containing(copy.from.start);
    const BufferId target = buffers_.containing(copy.to.start);
    if (source == no_buffer || target == no_buffer || is_whole(source)) {
        on_fill(copy.to);
        return;
    }
    // Unwritten bytes stay so in the copy, unless it had a value there already.
    const ByteSet& written = bytes_of(source);
    for (std::uint64_t row = 0; row < copy.from.rows; ++row) {
        const std::uint64_t from =
            copy.from.start - buffers_[source].address + row * copy.from.pitch;
        const std::uint64_t to = copy.to.start - buffers_[target].address + row * copy.to.pitch;
        const std::uint64_t end = from + copy.from.width;
        for (std::uint64_t at = written.next(from, end, true); at < end;) {
            const std::uint64_t stop = written.next(at, end, false);
            add(target, to + (at - from), stop - at);
            at = written.next(stop, end, true);
        }
    }
}

void WrittenMemory::assume_all_written() {
    catch_up();
    for (BufferId id = 0; id < entries_.size(); ++id) {
        add(id, 0, buffers_[id].bytes);
    }
}

} // namespace warpglass::checks::device

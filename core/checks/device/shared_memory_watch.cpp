#include "core/checks/device/shared_memory_watch.h"

#include "core/checks/device/unwritten_read_check.h"

namespace warpglass::checks::device {

void SharedMemoryWatch::begin_block(std::uint64_t block) {
    const RunningGrid& running = state_.running;
    releases_.clear();
    order_.begin(running.first_block + block, running.grid->shape);
    forget_accesses();
    logs_all_ = false;
    written_.resize(running.shared_arrays.size());
    for (std::size_t array = 0; array < written_.size(); ++array) {
        const PlacedArray& placed = running.shared_arrays[array];
        written_[array].reset(placed.bytes);
        if (placed.is_drivers) {
            written_[array].add(0, placed.bytes);
        }
    }
}

void SharedMemoryWatch::on_access(const ArrayAccess& access, std::size_t array) {
    const AccessHead& head = access.head;
    const Address start = state_.running.shared_arrays[array].start;
    order_.catch_up(head.warp);
    memory_.on_access(access, array, start, order_, conflicts_);
    for (const Conflict& conflict : conflicts_) {
        log_.add(conflict);
    }
    conflicts_.clear();

    const bool synchronises = head.ordering != events::Ordering::weak;
    if (synchronises) {
        synchronise(access, order_);
    }
    ByteSet& written = written_[array];
    const bool reads_unwritten = head.kind != AccessKind::write && !written.full() &&
                                 !is_all_written(access, written, start);
    logs_all_ |= reads_unwritten;
    if (logs_all_ || (synchronises && order_.has_fenced())) {
        log_.add(access, false);
    }
    if (reads_unwritten) {
        log_unwritten(access, array);
    }
    if (head.kind != AccessKind::read && !written.full()) {
        for (const Span& span : access.spans) {
            written.add(head.origin + span.offset - start, span.bytes(head.size));
        }
    }
}

void SharedMemoryWatch::on_global_sync(const ArrayAccess& access) {
    if (!written_.empty()) {
        order_.catch_up(access.head.warp);
        synchronise(access, order_);
    }
}

void SharedMemoryWatch::on_barrier() {
    order_.on_barrier();
    forget_accesses();
}

void SharedMemoryWatch::forget_accesses() {
    memory_.shadow().store().clear();
    memory_.restart(true);
}

void SharedMemoryWatch::log_unwritten(const ArrayAccess& access, std::size_t array) {
    const PlacedArray& placed = state_.running.shared_arrays[array];
    for (unsigned part = 0; part < access.head.parts; ++part) {
        const UnwrittenLanes unwritten =
            find_unwritten(access, part, written_[array], placed.start,
                           state_.context.buffers[placed.buffer].element);
        if (unwritten.lanes != 0) {
            log_.add(unwritten);
        }
    }
}

} // namespace warpglass::checks::device

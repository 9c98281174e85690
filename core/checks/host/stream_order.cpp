#include "core/checks/host/stream_order.h"

#include <algorithm>

namespace warpglass::checks {
namespace {

constexpr StreamId legacy_stream = 0;

void join_clock(std::vector<std::uint64_t>& clock, const std::vector<std::uint64_t>& other) {
    clock.resize(std::max(clock.size(), other.size()));
    for (std::size_t stream = 0; stream < other.size(); ++stream) {
        clock[stream] = std::max(clock[stream], other[stream]);
    }
}

bool clock_covers(const std::vector<std::uint64_t>& clock, StreamOrder::Work work) {
    return work.number <= (work.stream < clock.size() ? clock[work.stream] : 0);
}

} // namespace

StreamOrder::Work StreamOrder::on_launch(const events::Call& call) {
    return enqueue(call.stream);
}

StreamOrder::Work StreamOrder::on_copy(const events::Call& call, const events::Copy& copy) {
    const Work work = enqueue(call.stream);
    if (call.error == CudaError::success && blocks_host(copy)) {
        join_clock(host_, streams_[call.stream]);
    }
    return work;
}

StreamOrder::Work StreamOrder::on_fill(const events::Call& call, const events::Fill& fill) {
    const Work work = enqueue(call.stream);
    if (!fill.asynchronous && !is_on_device(fill.to.start)) {
        join_clock(host_, streams_[call.stream]);
    }
    return work;
}

void StreamOrder::on_free(const events::Call& call) {
    if (call.name != "cudaFreeAsync" && call.error == CudaError::success) {
        wait_for_device();
    }
}

void StreamOrder::on_synchronise(const events::Call& call, const events::Synchronisation& step) {
    using Kind = events::Synchronisation::Kind;
    switch (step.kind) {
    case Kind::device:
    case Kind::reset:
        wait_for_device();
        break;
    case Kind::stream:
        join_clock(host_, awaited_by(call.stream));
        break;
    case Kind::event:
        join_clock(host_, events_[step.event]);
        break;
    case Kind::record_event:
        events_[step.event] = streams_[call.stream] = awaited_by(call.stream);
        break;
    case Kind::wait_for_event:
        join_clock(streams_[call.stream], events_[step.event]);
        break;
    case Kind::new_stream:
        unblocked_.erase(call.stream);
        break;
    case Kind::new_unblocked_stream:
        unblocked_.insert(call.stream);
        break;
    case Kind::enter_callback:
        streams_[call.stream] = awaited_by(call.stream);
        in_callback_.insert(call.stream);
        break;
    case Kind::leave_callback:
        in_callback_.erase(call.stream);
        break;
    }
}

bool StreamOrder::host_waited_for(Work work) const {
    return clock_covers(host_, work) || std::ranges::any_of(in_callback_, [&](StreamId stream) {
               return precedes(work, stream);
           });
}

bool StreamOrder::precedes(Work work, StreamId stream) const {
    const auto clock = streams_.find(stream);
    return clock_covers(clock == streams_.end() ? host_ : clock->second, work);
}

StreamOrder::Work StreamOrder::enqueue(StreamId stream) {
    Clock clock = awaited_by(stream);
    clock.resize(std::max<std::size_t>(clock.size(), stream + 1));
    const Work work{stream, ++clock[stream]};
    streams_[stream] = std::move(clock);
    return work;
}

StreamOrder::Clock StreamOrder::awaited_by(StreamId stream) const {
    Clock clock = host_;
    for (const auto& [other, theirs] : streams_) {
        const bool tied = (stream == legacy_stream && !unblocked_.contains(other)) ||
                          (other == legacy_stream && !unblocked_.contains(stream));
        if (other == stream || tied) {
            join_clock(clock, theirs);
        }
    }
    return clock;
}

void StreamOrder::wait_for_device() {
    for (const auto& stream : streams_) {
        join_clock(host_, stream.second);
    }
}

bool StreamOrder::is_on_device(Address address) const {
    const BufferId id = buffers_.containing(address);
    return id != no_buffer && buffers_[id].kind != BufferKind::pinned &&
           buffers_[id].kind != BufferKind::managed;
}

// The runtime's rules: a plain copy waits unless it stays on the device, and even an asynchronous
// one waits if it ends in pageable memory.
bool StreamOrder::blocks_host(const events::Copy& copy) const {
    if (copy.asynchronous) {
        const BufferId target = buffers_.containing(copy.to.start);
        return target == no_buffer || buffers_[target].freed;
    }
    return !is_on_device(copy.to.start) || !is_on_device(copy.from.start);
}

} // namespace warpglass::checks

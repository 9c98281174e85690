// The order that the program itself gives to its host code, streams and events.
//
// The probe waits after every launch, so what really happened first says nothing. This follows only
// the calls that the learner wrote, with a vector clock for each stream, each event and the host:
//
//     kernel<<<g, b, 0, s>>>(p);    // work = order.on_launch(call)
//     use(p[0]);                    // !order.host_waited_for(work)
//     cudaStreamSynchronize(s);     // order.on_synchronise(call, step)
//     use(p[0]);                    // order.host_waited_for(work)
//
// All host threads count as one, which can hide a mistake but never invents one.
#pragma once

#include "core/events/buffer_table.h"
#include "core/events/host_events.h"

#include <cstdint>
#include <map>
#include <set>
#include <vector>

namespace warpglass::checks {

// Each user keeps its own, and passes on each of these host events once.
class StreamOrder {
public:
    // A launch, copy or fill: the `number`th, from 1, of its stream. The default precedes all.
    struct Work {
        StreamId stream = 0;
        std::uint64_t number = 0;
    };

    explicit StreamOrder(const events::BufferTable& buffers) : buffers_(buffers) {}

    Work on_launch(const events::Call& call);
    Work on_copy(const events::Call& call, const events::Copy& copy);
    Work on_fill(const events::Call& call, const events::Fill& fill);
    void on_free(const events::Call& call);
    void on_synchronise(const events::Call& call, const events::Synchronisation& step);

    [[nodiscard]] bool host_waited_for(Work work) const;
    // Whether `work` must end before the latest or any later work of `stream` starts. Ask it after
    // passing on the later work.
    [[nodiscard]] bool precedes(Work work, StreamId stream) const;

private:
    // For each stream, how much of its work is known to be over.
    using Clock = std::vector<std::uint64_t>;

    Work enqueue(StreamId stream);
    // All that the next work of `stream` waits for.
    [[nodiscard]] Clock awaited_by(StreamId stream) const;
    void wait_for_device();
    [[nodiscard]] bool is_on_device(Address address) const;
    [[nodiscard]] bool blocks_host(const events::Copy& copy) const;

    const events::BufferTable& buffers_;
    Clock host_;
    std::map<StreamId, Clock> streams_;
    std::map<events::EventId, Clock> events_;
    std::set<StreamId> unblocked_;
    std::set<StreamId> in_callback_;
};

} // namespace warpglass::checks

#include "core/inspect/faults.h"

#include "core/recording/queries.h"

#include <algorithm>
#include <array>
#include <map>

namespace warpglass::inspect {
namespace {

LaneMask lanes_at_fault(const WarpSummary& summary, FindingKind kind) {
    switch (kind) {
    case FindingKind::race:
        return summary.raced;
    case FindingKind::uninitialized_read:
        return summary.read_unwritten;
    case FindingKind::child_launch_failed:
        return summary.refused;
    case FindingKind::out_of_bounds:
    case FindingKind::misaligned_access:
    case FindingKind::host_pointer_on_device:
    case FindingKind::use_after_free:
        return summary.out_of_bounds;
    default:
        return 0;
    }
}

LaneMask lanes_at_fault(const Trace& trace, std::uint64_t warp, FindingKind kind) {
    const auto run = std::ranges::partition_point(
        trace.runs, [&](const WarpRun& each) { return each.first + each.count <= warp; });
    return run != trace.runs.end() ? lanes_at_fault(run->summary, kind) : 0;
}

// The lanes of a tick whose accesses on it lie outside their buffer.
LaneMask straying_lanes(const Recording& recording, const Trace& trace, std::size_t first,
                        std::size_t end) {
    LaneMask lanes = 0;
    for (const WarpRecord& record : std::span(trace.records).subspan(first, end - first)) {
        const std::uint64_t bytes =
            record.buffer == no_buffer ? 0 : recording.buffers[record.buffer].bytes;
        for_each_lane_of(trace, record, [&](unsigned lane, std::int64_t offset, auto) {
            const bool inside =
                offset >= 0 && static_cast<std::uint64_t>(offset) + record.size <= bytes;
            lanes |= inside ? 0 : LaneMask{1} << lane;
        });
    }
    return lanes;
}

// The first tick on the finding's line with a lane that is to blame.
void find_faulting_tick(const Timeline& timeline, const Finding& finding, LaunchId id,
                        Fault& fault) {
    const Launch& launch = timeline.recording().launches[id];
    const std::vector<WarpRun>& runs = launch.trace.runs;
    const auto first_marked = std::ranges::find_if(
        runs, [&](const WarpRun& run) { return lanes_at_fault(run.summary, finding.kind) != 0; });
    const auto order = timeline.order(id);
    const std::vector<Tick>& ticks = order->ticks();
    bool has_tick = false;
    for (std::uint32_t index = 0; index < ticks.size(); ++index) {
        const Tick& tick = ticks[index];
        LaneMask lanes = tick.line == finding.line ? tick.lanes : 0;
        if (first_marked != runs.end()) {
            lanes &= lanes_at_fault(launch.trace, tick.warp, finding.kind);
        }
        // In a loop, the lane may have been on this line many times before it strayed.
        const LaneMask strays =
            lanes != 0 && finding.kind == FindingKind::out_of_bounds
                ? straying_lanes(timeline.recording(), launch.trace,
                                 index == 0 ? 0 : ticks[index - 1].records_end, tick.records_end)
                : 0;
        if (strays != 0 || (lanes != 0 && !has_tick)) {
            has_tick = true;
            fault.moment = {timeline.call_of(id), id, index};
            fault.thread =
                thread_of(launch.shape, tick.warp, std::countr_zero(strays != 0 ? strays : lanes));
        }
        if (strays != 0 || (has_tick && finding.kind != FindingKind::out_of_bounds)) {
            return;
        }
    }
    if (!has_tick && first_marked != runs.end()) {
        const ThreadId thread =
            thread_of(launch.shape, first_marked->first,
                      std::countr_zero(lanes_at_fault(first_marked->summary, finding.kind)));
        fault.thread = thread;
        if (!order->has_accesses(thread.block)) {
            fault.lacking.blocks = {{id, thread.block, 1}};
        }
    }
}

// Watches a launch's accesses go by, for the first one that completes a race.
class Collisions {
public:
    Collisions(const Recording& recording, const Launch& launch, const Finding& race)
        : launch_(launch), race_(race),
          shared_(recording.buffers.at(*race.buffer).kind == BufferKind::shared) {}

    // The lanes of the record that collide with an access before theirs.
    [[nodiscard]] LaneMask take(const WarpRecord& record, LaneMask raced) {
        LaneMask colliding = 0;
        if (record.buffer != race_.buffer || !takes_part(record.line)) {
            return colliding;
        }
        for_each_lane_of(launch_.trace, record, [&](unsigned lane, std::int64_t offset, auto) {
            const Visit visit{thread_of(launch_.shape, record.warp, lane), record.epoch};
            for (unsigned byte = 0; (raced >> lane & 1U) != 0 && byte < record.size; byte += 4) {
                Place& place = places_[{shared_ ? visit.thread.block : 0, offset + byte}];
                colliding |= collides(place, visit, record.kind) ? LaneMask{1} << lane : 0;
            }
        });
        return colliding;
    }

private:
    struct Visit {
        ThreadId thread;
        std::uint32_t epoch = 0;
    };
    // For each AccessKind, the visits of the last two threads: one of them is another's than ours.
    using Place = std::array<std::array<std::optional<Visit>, 2>, 3>;

    [[nodiscard]] bool takes_part(SourceLine line) const {
        return line == race_.line ||
               std::ranges::find(race_.related, line, &RelatedLine::line) != race_.related.end();
    }

    [[nodiscard]] static bool collides(Place& place, const Visit& visit, AccessKind kind) {
        const auto unordered = [&](const std::optional<Visit>& other) {
            return other && other->thread != visit.thread &&
                   (other->thread.block != visit.thread.block || other->epoch == visit.epoch);
        };
        bool found = false;
        for (const AccessKind other : {AccessKind::read, AccessKind::write, AccessKind::atomic}) {
            found |= (other != kind || kind == AccessKind::write) &&
                     std::ranges::any_of(place[static_cast<std::size_t>(other)], unordered);
        }
        auto& [last, before] = place[static_cast<std::size_t>(kind)];
        if (last && last->thread != visit.thread) {
            before = last;
        }
        last = visit;
        return found;
    }

    const Launch& launch_;
    const Finding& race_;
    bool shared_;
    std::map<std::pair<std::uint64_t, std::int64_t>, Place> places_;
};

// A thread that races in a loop's second round was on the same line, harmlessly, in the first.
bool find_colliding_tick(const Timeline& timeline, const Finding& race, LaunchId id, Fault& fault) {
    const Launch& launch = timeline.recording().launches[id];
    Collisions collisions(timeline.recording(), launch, race);
    for (std::uint32_t index = 0; index < launch.trace.records.size(); ++index) {
        const WarpRecord& record = launch.trace.records[index];
        const LaneMask lanes =
            collisions.take(record, lanes_at_fault(launch.trace, record.warp, race.kind));
        if (lanes != 0) {
            fault.moment = timeline.moment_of_record(id, index);
            fault.thread = thread_of(launch.shape, record.warp, std::countr_zero(lanes));
            return true;
        }
    }
    return false;
}

std::optional<Fault> place_finding(const Timeline& timeline, std::size_t index) {
    const Recording& recording = timeline.recording();
    const Finding& finding = recording.findings[index];
    const auto calls = static_cast<std::uint32_t>(recording.calls.size());
    Fault fault{.finding = index, .launch = finding.launch};
    if (finding.launch) {
        fault.moment.call = timeline.call_of(*finding.launch);
        if (finding.kind != FindingKind::race || !finding.buffer ||
            !find_colliding_tick(timeline, finding, *finding.launch, fault)) {
            find_faulting_tick(timeline, finding, *finding.launch, fault);
        }
    } else if (finding.call != 0) {
        fault.moment.call = std::min(finding.call, calls) - 1;
    } else { // found in the source: it bites at the first call from its line on
        const auto call = std::ranges::find_if(recording.calls, [&](const ApiCall& each) {
            return each.line.file == finding.line.file && each.line.line >= finding.line.line;
        });
        fault.moment.call = static_cast<std::uint32_t>(call - recording.calls.begin());
    }
    // A mistake of the host's that only concerns a launch, such as an early read, comes after it.
    if (!fault.thread && finding.call > fault.moment.call && finding.call <= calls) {
        fault.moment = {finding.call - 1};
    }
    return timeline.holds(fault.moment) ? std::optional(fault) : std::nullopt;
}

} // namespace

std::optional<Fault> first_fault(const Timeline& timeline,
                                 const std::function<bool(const Finding&)>& counts) {
    const std::vector<Finding>& findings = timeline.recording().findings;
    std::optional<Fault> first;
    for (std::size_t index = 0; index < findings.size(); ++index) {
        if (findings[index].severity != Severity::note && counts(findings[index])) {
            std::optional<Fault> fault = place_finding(timeline, index);
            if (fault && (!first || comes_before(fault->moment, first->moment))) {
                first = std::move(fault);
            }
        }
    }
    return first;
}

} // namespace warpglass::inspect

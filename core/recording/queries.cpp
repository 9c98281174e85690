#include "core/recording/queries.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

namespace warpglass {
namespace {

ThreadState state_in(const WarpSummary& summary, LaneMask lanes, ThreadState missing) {
    const std::array<std::pair<LaneMask, ThreadState>, 8> ranked{{
        {summary.out_of_bounds, ThreadState::out_of_bounds},
        {summary.raced, ThreadState::raced},
        {summary.refused, ThreadState::refused},
        {summary.read_unwritten, ThreadState::read_unwritten},
        {summary.launched, ThreadState::launched},
        {summary.wrote, ThreadState::wrote},
        {summary.read, ThreadState::read},
        {summary.ran, ThreadState::idle},
    }};
    for (const auto& [mask, state] : ranked) {
        if ((mask & lanes) != 0) {
            return state;
        }
    }
    return missing;
}

ThreadState state_of_lanes(const Launch& launch, std::uint64_t first, std::uint64_t count,
                           LaneMask lanes) {
    const ThreadState missing =
        launch.started && !launch.trace.summarised ? ThreadState::unseen : ThreadState::not_run;
    const std::vector<WarpRun>& runs = launch.trace.runs;
    auto run = std::ranges::partition_point(
        runs, [&](const WarpRun& candidate) { return candidate.first + candidate.count <= first; });
    ThreadState state = missing;
    for (; run != runs.end() && run->first < first + count; ++run) {
        state = std::max(state, state_in(run->summary, lanes, missing));
    }
    return state;
}

// Appends the accesses of `record` that `keep(lane, offset)` accepts.
template <typename Keep>
void unpack_record(const Launch& launch, LaunchId id, const WarpRecord& record, Keep keep,
                   std::vector<Access>& accesses) {
    const auto index = static_cast<std::uint32_t>(&record - launch.trace.records.data());
    for_each_lane_of(launch.trace, record, [&](unsigned lane, std::int64_t offset, auto value) {
        if (keep(lane, offset)) {
            accesses.push_back({id, thread_of(launch.shape, record.warp, lane), record.kind,
                                record.line, record.buffer, offset, record.size,
                                Bytes(value.begin(), value.end()), index});
        }
    });
}

std::vector<Access> accesses_of_lanes(const Recording& recording, LaunchId id, std::uint64_t first,
                                      std::uint64_t count, LaneMask lanes) {
    const Launch& launch = recording.launches.at(id);
    std::vector<Access> accesses;
    for (const WarpRecord& record : launch.trace.records) {
        if (record.warp - first < count && (record.lanes & lanes) != 0) {
            const auto keep = [&](unsigned lane, std::int64_t) {
                return (lanes >> lane & 1U) != 0;
            };
            unpack_record(launch, id, record, keep, accesses);
        }
    }
    return accesses;
}

} // namespace

ThreadState state_of(const Launch& launch, ThreadId thread) {
    return state_of_lanes(launch, launch.shape.warp_number(thread), 1,
                          LaneMask{1} << thread.lane());
}

ThreadState state_of_warps(const Launch& launch, std::uint64_t first, std::uint64_t count) {
    return state_of_lanes(launch, first, count, all_lanes);
}

std::optional<unsigned> sm_of(const Launch& launch, std::uint64_t block) {
    const std::vector<std::uint16_t>& sms = launch.trace.sm_of_block;
    if (block >= sms.size() || sms[block] == Trace::unknown_sm) {
        return std::nullopt;
    }
    return sms[block];
}

ThreadId thread_of(const LaunchShape& shape, std::uint64_t warp, unsigned lane) {
    const std::uint64_t warps = shape.warps_per_block();
    return {warp / warps, static_cast<std::uint32_t>(warp % warps * warp_size + lane)};
}

std::vector<Access> accesses_in(const Recording& recording, LaunchId launch, std::uint32_t record,
                                LaneMask lanes) {
    const Launch& of = recording.launches.at(launch);
    const auto keep = [&](unsigned lane, std::int64_t) { return (lanes >> lane & 1U) != 0; };
    std::vector<Access> accesses;
    unpack_record(of, launch, of.trace.records.at(record), keep, accesses);
    return accesses;
}

std::vector<Access> accesses_of_thread(const Recording& recording, LaunchId launch,
                                       ThreadId thread) {
    const std::uint64_t warp = recording.launches.at(launch).shape.warp_number(thread);
    return accesses_of_lanes(recording, launch, warp, 1, LaneMask{1} << thread.lane());
}

std::vector<Access> accesses_of_threads(const Recording& recording, LaunchId launch,
                                        std::span<const ThreadId> threads, std::size_t most) {
    const Launch& of = recording.launches.at(launch);
    std::map<std::uint64_t, LaneMask> wanted;
    for (const ThreadId thread : threads) {
        wanted[of.shape.warp_number(thread)] |= LaneMask{1} << thread.lane();
    }
    std::vector<Access> accesses;
    for (const WarpRecord& record : of.trace.records) {
        if (const auto warp = wanted.find(record.warp); warp != wanted.end()) {
            const auto keep = [&](unsigned lane, std::int64_t) {
                return (warp->second >> lane & 1U) != 0 && accesses.size() < most;
            };
            unpack_record(of, launch, record, keep, accesses);
        }
    }
    return accesses;
}

std::vector<Access> accesses_of_warps(const Recording& recording, LaunchId launch,
                                      std::uint64_t first, std::uint64_t count) {
    return accesses_of_lanes(recording, launch, first, count, all_lanes);
}

std::vector<Access> accesses_to(const Recording& recording, BufferId buffer, std::int64_t offset,
                                std::uint64_t bytes, std::size_t most) {
    std::vector<Access> accesses;
    const std::int64_t end = offset + static_cast<std::int64_t>(bytes);
    for (LaunchId id = 0; id < recording.launches.size(); ++id) {
        const Launch& launch = recording.launches[id];
        for (const WarpRecord& record : launch.trace.records) {
            if (record.buffer != buffer) {
                continue;
            }
            const auto overlaps = [&](unsigned, std::int64_t at) {
                return at < end && at + record.size > offset && accesses.size() < most;
            };
            unpack_record(launch, id, record, overlaps, accesses);
            if (accesses.size() >= most) {
                return accesses;
            }
        }
    }
    return accesses;
}

std::string place_text(const Recording& recording, const Access& access) {
    if (access.buffer >= recording.buffers.size()) {
        std::array<char, 16> digits{};
        const auto end =
            std::to_chars(digits.begin(), digits.end(), static_cast<Address>(access.offset), 16);
        return "0x" + std::string(digits.data(), end.ptr);
    }
    const Buffer& buffer = recording.buffers[access.buffer];
    const std::int64_t size = buffer.element.size;
    std::int64_t index = access.offset / size - (access.offset % size < 0 ? 1 : 0); // rounded down
    std::string inner;
    for (std::size_t axis = buffer.extents.size(); axis-- > 1;) {
        const auto extent =
            std::max<std::int64_t>(static_cast<std::int64_t>(buffer.extents[axis]), 1);
        inner.insert(0, "[" + std::to_string(index % extent) + "]");
        index /= extent;
    }
    return buffer.name + "[" + std::to_string(index) + "]" + inner;
}

std::string value_text(const Recording& recording, const Access& access) {
    Scalar type = access.buffer < recording.buffers.size()
                      ? recording.buffers[access.buffer].element.scalar
                      : Scalar::u32;
    if (access.size % size_of(type) != 0) {
        type = Scalar::u8;
    }
    const Values values{type, access.value};
    std::string text;
    for (std::size_t i = 0; i < values.size(); ++i) {
        text.append(i == 0 ? "" : ", ").append(values.text(i));
    }
    return values.size() > 1 ? "(" + text + ")" : text;
}

std::vector<LaunchId> host_launches(const Recording& recording) {
    std::vector<LaunchId> ids;
    for (LaunchId id = 0; id < recording.launches.size(); ++id) {
        if (!recording.launches[id].parent) {
            ids.push_back(id);
        }
    }
    return ids;
}

std::vector<LaunchId> children_of(const Recording& recording, LaunchId launch) {
    const std::vector<Launch>& launches = recording.launches;
    std::vector<LaunchId> ids;
    for (LaunchId id = launch + 1; id < launches.size() && launches[id].parent; ++id) {
        if (launches[id].parent->launch == launch) {
            ids.push_back(id);
        }
    }
    return ids;
}

} // namespace warpglass

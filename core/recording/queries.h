// Questions that the views ask of a Recording.
#pragma once

#include "core/recording/recording.h"

#include <cstdint>
#include <vector>

namespace warpglass {

// One thread's part of a WarpRecord.
struct Access {
    LaunchId launch = 0;
    ThreadId thread;
    AccessKind kind = AccessKind::read;
    SourceLine line;
    BufferId buffer = no_buffer;
    std::int64_t offset = 0; // in bytes; outside the buffer if the access was
    std::uint32_t size = 0;
    Bytes value;
};

// The most telling thing that a thread did; later ones outrank earlier ones.
enum class ThreadState : std::uint8_t {
    not_run,
    unseen, // past the trace's budget
    idle,
    read,
    wrote,
    launched,
    read_unwritten,
    refused,
    raced,
    out_of_bounds,
};

[[nodiscard]] ThreadState state_of(const Launch& launch, ThreadId thread);

// The highest-ranking state in warps `first` to `first + count - 1`.
[[nodiscard]] ThreadState state_of_warps(const Launch& launch, std::uint64_t first,
                                         std::uint64_t count);

[[nodiscard]] std::optional<unsigned> sm_of(const Launch& launch, std::uint64_t block);

// In the order of execution. These three scan the records: ask once, not for every frame.
[[nodiscard]] std::vector<Access> accesses_of_thread(const Recording& recording, LaunchId launch,
                                                     ThreadId thread);
[[nodiscard]] std::vector<Access> accesses_of_warps(const Recording& recording, LaunchId launch,
                                                    std::uint64_t first, std::uint64_t count);
// The first `most` accesses, of any launch, that overlap these bytes.
[[nodiscard]] std::vector<Access> accesses_to(const Recording& recording, BufferId buffer,
                                              std::int64_t offset, std::uint64_t bytes,
                                              std::size_t most);

// "score[3]"; a bare address if it is in no buffer.
[[nodiscard]] std::string place_text(const Recording& recording, const Access& access);
// "1.5", or "(1, 2, 3, 4)" for a vector access.
[[nodiscard]] std::string value_text(const Recording& recording, const Access& access);

[[nodiscard]] std::vector<LaunchId> host_launches(const Recording& recording);
[[nodiscard]] std::vector<LaunchId> children_of(const Recording& recording, LaunchId launch);

} // namespace warpglass

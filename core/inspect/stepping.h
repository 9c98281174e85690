// From one moment of a run to another. No moment stands for the run's end.
#pragma once

#include "core/inspect/timeline.h"

namespace warpglass::inspect {

// Every stride also stops after each API call.
enum class Stride : std::uint8_t {
    line,
    warp,    // to where a warp's turn ends
    barrier, // to where a block's threads have all come to a barrier, or to their end
    call,
};

// What the user is looking at. Stepping on from the run's end starts again in this launch, and
// stepping by line keeps to this thread's warp for as long as it has lines.
struct Attention {
    LaunchId launch = 0;
    std::optional<ThreadId> thread;
};

// Calls that neither move data nor wait, such as cudaGetLastError, are passed over unless they
// fail.
[[nodiscard]] bool is_worth_a_stop(const ApiCall& call);

[[nodiscard]] std::optional<Moment> first_moment(const Timeline& timeline);
[[nodiscard]] std::optional<Moment> step_forward(const Timeline& timeline,
                                                 const std::optional<Moment>& from, Stride stride,
                                                 const std::optional<Attention>& attention = {});
// It stays at the first moment.
[[nodiscard]] std::optional<Moment> step_back(const Timeline& timeline,
                                              const std::optional<Moment>& from, Stride stride,
                                              const std::optional<Attention>& attention = {});

} // namespace warpglass::inspect

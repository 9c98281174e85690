// The barriers in shared memory that cuda::barrier uses. One is a 64-bit word: the arrivals that
// its phase still lacks, those that each phase needs, and in the top bit the parity of the phase.
#pragma once

#include <cstdint>

namespace warpglass::sim {

// `counts` holds the arrivals, and in its upper half those that later phases no longer need.
[[nodiscard]] std::uint64_t after_arrival(std::uint64_t state, std::uint64_t counts);

} // namespace warpglass::sim

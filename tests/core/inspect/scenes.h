// The values of `scene` in tour.cu.
#pragma once

#include <cstdint>

namespace warpglass::inspect {

enum class TourScene : std::uint8_t {
    square,
    reduce,
    reduce_without_barrier,
    mixture,
    count,
    window,
    short_grid,
    refused,
    crowded,
    gather,
    warp_sum,
    tiles,
    objects,
    atomics,
    rounds,
};

} // namespace warpglass::inspect

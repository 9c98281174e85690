// Loops over the 32 lanes, written so that the compiler makes vector code of them, and the choice
// at run time between their AVX2 and their baseline build.
#pragma once

#include "core/sim/machine/program.h"

#include <bit>

#if defined(__clang__)
#define WARPGLASS_VECTOR_LOOP _Pragma("clang loop vectorize(assume_safety)")
#else
#define WARPGLASS_VECTOR_LOOP _Pragma("GCC ivdep") _Pragma("GCC unroll 4")
#endif

namespace warpglass::sim {

template <typename T> struct alignas(64) Lanes : std::array<T, warp_size> {};

template <std::size_t Bytes>
using Bits = std::conditional_t<Bytes == 8, std::uint64_t, std::uint32_t>;

template <typename T>
inline constexpr Lanes<T> lane_bits = [] {
    Lanes<T> bits{};
    for (unsigned lane = 0; lane < warp_size; ++lane) {
        bits[lane] = T{1} << lane;
    }
    return bits;
}();

// All ones if the lane is in `lanes`, else 0.
template <typename T> [[nodiscard]] T lane_fill(LaneMask lanes, unsigned lane) {
    return (lanes & lane_bits<T>[lane]) == lane_bits<T>[lane] ? ~T{0} : T{0};
}

[[nodiscard]] inline unsigned first_lane(LaneMask lanes) {
    return static_cast<unsigned>(std::countr_zero(lanes));
}

[[nodiscard]] inline unsigned last_lane(LaneMask lanes) {
    return warp_size - 1 - static_cast<unsigned>(std::countl_zero(lanes));
}

template <typename T> void blend(T* to, const T* from, LaneMask lanes) {
    using Word = Bits<sizeof(T)>;
    auto* kept = reinterpret_cast<Word*>(to);
    const auto* given = reinterpret_cast<const Word*>(from);
    WARPGLASS_VECTOR_LOOP
    for (unsigned lane = 0; lane < warp_size; ++lane) {
        kept[lane] ^= (kept[lane] ^ given[lane]) & lane_fill<Word>(lanes, lane);
    }
}

// False also if the environment has WARPGLASS_BASELINE_LANES, by which tests reach the other build.
[[nodiscard]] bool has_wide_lanes();

template <Handler Body>
[[gnu::target("avx2,fma,bmi,bmi2,lzcnt,popcnt"), gnu::flatten]] const Op*
with_wide_lanes(const Op* op, Warp& warp) {
    return Body(op, warp);
}

template <Handler Body> [[nodiscard]] Handler vectorised() {
    return has_wide_lanes() ? with_wide_lanes<Body> : Body;
}

} // namespace warpglass::sim

// The shapes of launches, and how threads are numbered in them.
#pragma once

#include <bit>
#include <cstdint>
#include <string>

namespace warpglass {

inline constexpr unsigned warp_size = 32;

// Bit i stands for lane i of a warp.
using LaneMask = std::uint32_t;
inline constexpr LaneMask all_lanes = 0xffffffffU;

template <typename Visit> void for_each_lane(LaneMask lanes, Visit&& visit) {
    for (; lanes != 0; lanes &= lanes - 1) {
        visit(static_cast<unsigned>(std::countr_zero(lanes)));
    }
}

// An extent, or a position inside one.
struct Dim3 {
    std::uint32_t x = 1;
    std::uint32_t y = 1;
    std::uint32_t z = 1;

    [[nodiscard]] constexpr std::uint64_t count() const { return std::uint64_t{x} * y * z; }
    [[nodiscard]] constexpr int rank() const { return z > 1 ? 3 : (y > 1 ? 2 : 1); }

    // x varies fastest, as in CUDA.
    [[nodiscard]] constexpr Dim3 position_of(std::uint64_t linear) const {
        return {static_cast<std::uint32_t>(linear % x), static_cast<std::uint32_t>(linear / x % y),
                static_cast<std::uint32_t>(linear / x / y)};
    }
    [[nodiscard]] constexpr std::uint64_t linear_of(Dim3 position) const {
        return (std::uint64_t{position.z} * y + position.y) * x + position.x;
    }

    bool operator==(const Dim3&) const = default;
};

// A thread of a launch, by the linear index of its block and its linear index in that block.
struct ThreadId {
    std::uint64_t block = 0;
    std::uint32_t thread = 0;

    [[nodiscard]] constexpr unsigned warp() const { return thread / warp_size; }
    [[nodiscard]] constexpr unsigned lane() const { return thread % warp_size; }

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the defaulted comparison
    auto operator<=>(const ThreadId&) const = default;
};

struct LaunchShape {
    Dim3 grid;
    Dim3 block;
    std::uint64_t dynamic_shared_bytes = 0;

    [[nodiscard]] constexpr std::uint64_t threads() const { return grid.count() * block.count(); }
    [[nodiscard]] constexpr std::uint64_t warps_per_block() const {
        return (block.count() + warp_size - 1) / warp_size;
    }
    // Numbers the warps of the whole launch, block after block.
    [[nodiscard]] constexpr std::uint64_t warp_number(ThreadId id) const {
        return id.block * warps_per_block() + id.warp();
    }
    // The lanes that exist in a warp of a block: all of them, except in a short last warp.
    [[nodiscard]] constexpr LaneMask lanes_of(unsigned warp) const {
        const std::uint64_t left = block.count() - std::uint64_t{warp} * warp_size;
        return left >= warp_size ? all_lanes : (LaneMask{1} << left) - 1;
    }
    // blockIdx * blockDim + threadIdx, on each axis.
    [[nodiscard]] constexpr Dim3 global_index(ThreadId id) const {
        const Dim3 outer = grid.position_of(id.block);
        const Dim3 inner = block.position_of(id.thread);
        return {outer.x * block.x + inner.x, outer.y * block.y + inner.y,
                outer.z * block.z + inner.z};
    }

    bool operator==(const LaunchShape&) const = default;
};

// "20", or "4 × 4": trailing axes of 1 are left out.
std::string extent_text(Dim3 extent);
// "7", or "(3, 1)": as many coordinates as `rank`.
std::string position_text(Dim3 position, int rank);
// "<<<2, 128>>>", or "<<<dim3(2, 2), dim3(4, 4), 256>>>".
std::string launch_text(const LaunchShape& shape);

} // namespace warpglass

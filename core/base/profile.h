// A device as data, and the launches that it refuses.
#pragma once

#include "core/base/cuda_error.h"
#include "core/base/geometry.h"

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace warpglass {

// Whose value stays when lanes of one warp store to one address. CUDA leaves it undefined.
enum class StoreWinner : std::uint8_t { lowest_lane, highest_lane };

struct DeviceProfile {
    std::string id;   // "h100"
    std::string name; // "NVIDIA H100 80GB HBM3"
    std::uint32_t major = 0;
    std::uint32_t minor = 0;
    std::uint32_t multiprocessors = 1;
    std::uint64_t global_bytes = 0;
    std::uint64_t constant_bytes = 0;
    std::uint64_t shared_bytes_per_block = 0;
    std::uint64_t shared_bytes_per_block_optin = 0;
    std::uint64_t shared_bytes_per_multiprocessor = 0;
    std::uint32_t registers_per_block = 0;
    std::uint32_t registers_per_multiprocessor = 0;
    std::uint32_t threads_per_block = 0;
    std::uint32_t threads_per_multiprocessor = 0;
    std::uint32_t blocks_per_multiprocessor = 0;
    Dim3 max_block;
    Dim3 max_grid;
    StoreWinner store_winner = StoreWinner::lowest_lane;
    // What else the device answers, by the number of its cudaDeviceAttr.
    std::map<std::int32_t, std::int32_t> attributes;
};

// What one kernel needs, from ptxas.
struct KernelResources {
    std::uint32_t registers = 0; // for each thread
    std::uint64_t static_shared_bytes = 0;
    std::uint64_t local_bytes = 0;
    std::uint32_t launch_bound = 0;         // __launch_bounds__, or 0
    std::uint64_t dynamic_shared_optin = 0; // set by cudaFuncSetAttribute, or 0
};

struct LaunchRefusal {
    enum class Reason : std::uint8_t {
        empty_grid,
        empty_block,
        threads_per_block,
        block_axis,
        grid_axis,
        shared_memory,
        launch_bound,
        registers,
    };
    Reason reason = Reason::empty_grid;
    std::uint64_t asked = 0;
    std::uint64_t limit = 0;
    char axis = 'x'; // for block_axis and grid_axis

    // What a host launch returns: CUDA 13 changed the code for a bad shape.
    [[nodiscard]] CudaError error(int runtime_major) const;
};

[[nodiscard]] std::optional<LaunchRefusal>
refusal_of(const DeviceProfile& device, const LaunchShape& shape, const KernelResources& kernel);

// Registers that a block takes: they are handed out 256 at a time, to warps in fours.
[[nodiscard]] std::uint64_t registers_of_block(const LaunchShape& shape, std::uint32_t per_thread);

} // namespace warpglass

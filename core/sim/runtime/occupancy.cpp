#include "core/sim/runtime/occupancy.h"

#include "core/sim/runtime/context.h"
#include "core/sim/runtime/properties.h"

#include <algorithm>

namespace warpglass::sim::runtime {
namespace {

constexpr std::uint64_t shared_granule = 128;

// The register file is in four parts, and a warp's registers lie in one of them.
std::uint64_t warps_within(std::uint64_t registers, const KernelResources& kernel) {
    const LaunchShape four_warps{{}, {4 * warp_size}};
    return registers / registers_of_block(four_warps, std::max(kernel.registers, 1U)) * 4;
}

std::uint64_t less_by(std::uint64_t whole, std::uint64_t part) {
    return whole - std::min(whole, part);
}

} // namespace

std::uint64_t largest_block(const DeviceProfile& device, const KernelResources& kernel) {
    const std::uint64_t threads = std::min<std::uint64_t>(
        device.threads_per_block, warps_within(device.registers_per_block, kernel) * warp_size);
    return kernel.launch_bound != 0 ? std::min<std::uint64_t>(threads, kernel.launch_bound)
                                    : threads;
}

std::uint64_t largest_dynamic_shared(const DeviceProfile& device, const KernelResources& kernel) {
    return kernel.dynamic_shared_optin != 0
               ? kernel.dynamic_shared_optin
               : less_by(device.shared_bytes_per_block, kernel.static_shared_bytes);
}

std::uint64_t resident_blocks(const DeviceProfile& device, const KernelResources& kernel,
                              std::uint64_t threads, std::uint64_t dynamic_shared_bytes) {
    if (threads > device.threads_per_block ||
        dynamic_shared_bytes > largest_dynamic_shared(device, kernel)) {
        return 0;
    }
    const std::uint64_t warps = rounded_up(threads, warp_size) / warp_size;
    const std::uint64_t reserved = attribute_of(device, cudaDevAttrReservedSharedMemoryPerBlock);
    const std::uint64_t shared =
        rounded_up(reserved + kernel.static_shared_bytes + dynamic_shared_bytes, shared_granule);
    return std::min({std::uint64_t{device.blocks_per_multiprocessor},
                     device.threads_per_multiprocessor / warp_size / warps,
                     warps_within(device.registers_per_multiprocessor, kernel) / warps,
                     device.shared_bytes_per_multiprocessor / std::max<std::uint64_t>(shared, 1)});
}

std::uint64_t dynamic_shared_for(const DeviceProfile& device, const KernelResources& kernel,
                                 std::uint64_t blocks) {
    const std::uint64_t share =
        device.shared_bytes_per_multiprocessor / blocks / shared_granule * shared_granule;
    return std::min(largest_dynamic_shared(device, kernel),
                    less_by(share, kernel.static_shared_bytes));
}

} // namespace warpglass::sim::runtime

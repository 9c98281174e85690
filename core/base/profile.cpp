#include "core/base/profile.h"

#include <algorithm>
#include <array>

namespace warpglass {
namespace {

using Reason = LaunchRefusal::Reason;

std::optional<LaunchRefusal> axis_past_limit(Reason reason, Dim3 asked, Dim3 limit) {
    const std::array<LaunchRefusal, 3> axes{{{reason, asked.x, limit.x, 'x'},
                                             {reason, asked.y, limit.y, 'y'},
                                             {reason, asked.z, limit.z, 'z'}}};
    for (const LaunchRefusal& axis : axes) {
        if (axis.asked > axis.limit) {
            return axis;
        }
    }
    return std::nullopt;
}

} // namespace

CudaError LaunchRefusal::error(int runtime_major) const {
    if (reason == Reason::registers) {
        return CudaError::launch_out_of_resources;
    }
    const bool bad_shape = reason != Reason::shared_memory && reason != Reason::launch_bound;
    return bad_shape && runtime_major < 13 ? CudaError::invalid_configuration
                                           : CudaError::invalid_value;
}

std::uint64_t registers_of_block(const LaunchShape& shape, std::uint32_t per_thread) {
    const std::uint64_t per_warp = (std::uint64_t{per_thread} * warp_size + 255) / 256 * 256;
    return per_warp * ((shape.warps_per_block() + 3) / 4 * 4);
}

std::optional<LaunchRefusal> refusal_of(const DeviceProfile& device, const LaunchShape& shape,
                                        const KernelResources& kernel) {
    const std::uint64_t threads = shape.block.count();
    if (shape.grid.count() == 0) {
        return LaunchRefusal{Reason::empty_grid};
    }
    if (threads == 0) {
        return LaunchRefusal{Reason::empty_block};
    }
    if (threads > device.threads_per_block) {
        return LaunchRefusal{Reason::threads_per_block, threads, device.threads_per_block};
    }
    if (auto refusal = axis_past_limit(Reason::block_axis, shape.block, device.max_block)) {
        return refusal;
    }
    if (auto refusal = axis_past_limit(Reason::grid_axis, shape.grid, device.max_grid)) {
        return refusal;
    }
    const std::uint64_t shared = kernel.static_shared_bytes + shape.dynamic_shared_bytes;
    const std::uint64_t shared_limit =
        kernel.dynamic_shared_optin != 0 ? kernel.static_shared_bytes + kernel.dynamic_shared_optin
                                         : device.shared_bytes_per_block;
    if (std::max(shared, shape.dynamic_shared_bytes) > shared_limit) {
        return LaunchRefusal{Reason::shared_memory, shared, shared_limit};
    }
    if (kernel.launch_bound != 0 && threads > kernel.launch_bound) {
        return LaunchRefusal{Reason::launch_bound, threads, kernel.launch_bound};
    }
    const std::uint64_t registers = registers_of_block(shape, kernel.registers);
    if (registers > device.registers_per_block) {
        return LaunchRefusal{Reason::registers, registers, device.registers_per_block};
    }
    return std::nullopt;
}

} // namespace warpglass

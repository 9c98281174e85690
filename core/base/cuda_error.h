// The runtime's error codes, for code that is built without CUDA's headers.
#pragma once

#include <cstdint>

namespace warpglass {

// Any other cudaError_t value may be cast to this type too.
enum class CudaError : std::int32_t {
    success = 0,
    invalid_value = 1,
    memory_allocation = 2,
    invalid_configuration = 9,
    launch_pending_count_exceeded = 69,
    not_ready = 600,
    illegal_address = 700,
    launch_out_of_resources = 701,
    assert_failed = 710,
    hardware_stack_error = 714,
    illegal_instruction = 715,
    misaligned_address = 716,
    invalid_address_space = 717,
    launch_failure = 719,
    cooperative_launch_too_large = 720,
};

// After one of these, every later call of the process fails in the same way.
[[nodiscard]] constexpr bool is_sticky(CudaError error) {
    return error == CudaError::illegal_address ||
           (error == CudaError::assert_failed ||
            (error >= CudaError::hardware_stack_error && error <= CudaError::launch_failure));
}

} // namespace warpglass

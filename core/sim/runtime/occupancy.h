// How many blocks of a kernel one multiprocessor holds at a time.
#pragma once

#include "core/base/profile.h"

#include <cstdint>

namespace warpglass::sim::runtime {

[[nodiscard]] std::uint64_t largest_block(const DeviceProfile& device,
                                          const KernelResources& kernel);
[[nodiscard]] std::uint64_t largest_dynamic_shared(const DeviceProfile& device,
                                                   const KernelResources& kernel);

// `threads` must not be 0. As on a GPU, the kernel's launch bound plays no part.
[[nodiscard]] std::uint64_t resident_blocks(const DeviceProfile& device,
                                            const KernelResources& kernel, std::uint64_t threads,
                                            std::uint64_t dynamic_shared_bytes);

// The most that each block may ask for, if `blocks` of them are to fit. Like the driver, it
// overlooks what is reserved for each block.
[[nodiscard]] std::uint64_t dynamic_shared_for(const DeviceProfile& device,
                                               const KernelResources& kernel, std::uint64_t blocks);

} // namespace warpglass::sim::runtime

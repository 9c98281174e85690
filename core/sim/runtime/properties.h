// A device profile, in the forms that the runtime API gives it.
#pragma once

#include "core/base/profile.h"

#include <cuda_runtime_api.h>

namespace warpglass::sim::runtime {

[[nodiscard]] int attribute_of(const DeviceProfile& profile, cudaDeviceAttr attribute);
[[nodiscard]] cudaDeviceProp properties_of(const DeviceProfile& profile);

} // namespace warpglass::sim::runtime

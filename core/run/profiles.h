// The device profiles under resources/devices, and the user's own under DATA/devices.
#pragma once

#include "core/base/profile.h"

#include <string>
#include <vector>

namespace warpglass::run {

// Sorted by id. Both throw InputError, which for a bad file names the file and the line.
[[nodiscard]] std::vector<DeviceProfile> load_profiles();
// An empty id gives the simulator's default.
[[nodiscard]] DeviceProfile load_profile(const std::string& id);

} // namespace warpglass::run

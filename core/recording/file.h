// A Recording as one file (.wgrec). docs/formats.md has the layout.
#pragma once

#include "core/recording/recording.h"

#include <filesystem>

namespace warpglass {

inline constexpr std::uint32_t recording_format = 1;

void save_recording(const Recording& recording, const std::filesystem::path& path);

// The result is marked as a replay. Throws InputError for a truncated, corrupt or newer file.
[[nodiscard]] Recording load_recording(const std::filesystem::path& path);

// By its first bytes, whatever its name.
[[nodiscard]] bool is_recording(const std::filesystem::path& path);

} // namespace warpglass

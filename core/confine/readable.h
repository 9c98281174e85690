// Which files confined code may read.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warpglass::confine {

using Paths = std::vector<std::filesystem::path>;

// The system's programs, libraries and headers, ours, and those that the search paths name.
[[nodiscard]] Paths system_files();
// What NVIDIA's driver reads, and what it also writes.
[[nodiscard]] Paths driver_files();
[[nodiscard]] Paths driver_devices();

// The folders of programs, libraries and headers under an installation's prefix. The prefix itself
// may be /usr or a home, which hold much else.
[[nodiscard]] Paths software_under(const std::filesystem::path& prefix);

// Where the links in a folder of headers lead, as when a second toolkit or GNU Stow has put them
// there. Whatever lies in one of `shut`, or holds one, is left out.
[[nodiscard]] Paths linked_headers(const std::filesystem::path& folder, const Paths& shut);
// Those of /usr/local/include, with homes, temporary folders and our data shut.
[[nodiscard]] Paths linked_system_headers();

// What may be read of a folder that is a program's own. As a rule that is the folder itself. But
//     a home, a temporary folder, or one above them   gives only its plain files that are not
//     hidden one that holds our data, or keys such as .ssh   gives its other entries that are not
//     hidden
[[nodiscard]] Paths readable_parts(const std::filesystem::path& folder);

// Absolute, and through every link, as far as it exists.
[[nodiscard]] std::filesystem::path real_path(const std::filesystem::path& path);
// By their spelling. A folder is within itself.
[[nodiscard]] bool is_within(const std::filesystem::path& path,
                             const std::filesystem::path& folder);
[[nodiscard]] std::optional<std::filesystem::path> program_on_path(const std::string& name);
// The folders that a variable such as PATH lists.
[[nodiscard]] Paths search_path(const char* variable);

} // namespace warpglass::confine

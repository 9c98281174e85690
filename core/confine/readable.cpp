#include "core/confine/readable.h"

#include "core/base/files.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <set>
#include <sstream>

namespace warpglass::confine {
namespace fs = std::filesystem;
namespace {

// Each costs bubblewrap a mount.
constexpr std::size_t most_parts = 1000;

void append(Paths& paths, const Paths& more) {
    paths.insert(paths.end(), more.begin(), more.end());
}

Paths real_paths(const Paths& paths) {
    Paths real;
    for (const fs::path& path : paths) {
        if (path.is_absolute()) {
            real.push_back(real_path(path));
        }
    }
    return real;
}

fs::path folder_in(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr ? value : "";
}

// Places where things of every kind end up.
Paths common_places() {
    return real_paths({folder_in("HOME"), "/root", "/home", "/etc", "/run", "/tmp", "/var/tmp",
                       "/dev/shm", temporary_root()});
}

Paths private_places() {
    return real_paths({data_folder(), cache_folder(), state_folder(), folder_in("XDG_CONFIG_HOME"),
                       folder_in("XDG_RUNTIME_DIR")});
}

bool holds_any(const fs::path& folder, const Paths& places) {
    return std::ranges::any_of(places,
                               [&](const fs::path& place) { return is_within(place, folder); });
}

bool holds_keys(const fs::path& folder) {
    static constexpr std::array names{".ssh", ".gnupg", ".aws", ".netrc", ".env"};
    return std::ranges::any_of(names, [&](const char* name) { return file_exists(folder / name); });
}

void add_parts(Paths& parts, const fs::path& folder, bool files_only, const Paths& hidden) {
    if (!files_only && !holds_any(folder, hidden) && !holds_keys(folder)) {
        return parts.push_back(folder);
    }
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end;
         !error && entry != end && parts.size() < most_parts; entry.increment(error)) {
        std::error_code ignored;
        const fs::path& path = entry->path();
        if (path.filename().native().starts_with('.') || entry->is_symlink(ignored) ||
            std::ranges::find(hidden, path) != hidden.end()) {
            continue;
        }
        if (entry->is_regular_file(ignored)) {
            parts.push_back(path);
        } else if (!files_only && entry->is_directory(ignored)) {
            add_parts(parts, path, false, hidden);
        }
    }
}

} // namespace

Paths system_files() {
    Paths files{"/etc/ld.so.cache",
                "/etc/ld.so.conf",
                "/etc/ld.so.conf.d",
                "/etc/alternatives",
                "/etc/localtime",
                "/usr/share/zoneinfo",
                "/usr/share/terminfo",
                "/dev/zero",
                "/dev/random",
                "/dev/urandom",
                "/proc/self",
                "/proc/cpuinfo",
                "/proc/meminfo",
                "/sys/devices/system/cpu",
                "/sys/kernel/mm",
                "/sys/fs/cgroup",
                library_folder().parent_path()};
    for (const char* prefix : {"/", "/usr", "/usr/local"}) {
        append(files, software_under(prefix));
    }
    for (const char* variable :
         {"LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"}) {
        for (const fs::path& folder : search_path(variable)) {
            if (folder.is_absolute() && !holds_any(real_path(folder), common_places())) {
                files.push_back(folder);
            }
        }
    }
    return files;
}

Paths driver_files() {
    return {"/proc/driver", "/proc/devices", "/proc/modules", "/proc/filesystems", "/proc/sys/vm",
            "/sys/bus",     "/sys/class",    "/sys/devices",  "/sys/module"};
}

Paths driver_devices() {
    // It names its threads through /proc. /dev/dxg is the GPU under WSL.
    Paths devices{"/proc/self/task", "/dev/dxg"};
    for (const char* folder : {"/dev", "/dev/nvidia-caps"}) {
        std::error_code error;
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
            if (entry.path().filename().native().starts_with("nvidia") &&
                entry.is_character_file(error)) {
                devices.push_back(entry.path());
            }
        }
    }
    return devices;
}

Paths software_under(const fs::path& prefix) {
    Paths folders;
    for (const char* name : {"bin", "include", "lib", "lib64", "libexec", "nvvm", "targets",
                             "x86_64-conda-linux-gnu", "aarch64-conda-linux-gnu"}) {
        folders.push_back(prefix / name);
    }
    return folders;
}

Paths linked_headers(const fs::path& folder, const Paths& shut) {
    std::set<fs::path> targets;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end;
         !error && entry != end && targets.size() < most_parts; entry.increment(error)) {
        std::error_code ignored;
        if (!entry->is_symlink(ignored) || !entry->exists(ignored)) {
            continue;
        }
        // A package's many links lead into one folder, which then stands for them all.
        fs::path target = real_path(entry->path());
        if (target.parent_path().filename() == "include") {
            target = target.parent_path();
        }
        const auto holds_it = [&](const fs::path& place) { return is_within(target, place); };
        if (!holds_any(target, shut) && std::ranges::none_of(shut, holds_it)) {
            targets.insert(target);
        }
    }
    return {targets.begin(), targets.end()};
}

Paths linked_system_headers() {
    Paths shut = common_places();
    append(shut, private_places());
    return linked_headers("/usr/local/include", shut);
}

Paths readable_parts(const fs::path& folder) {
    const fs::path real = real_path(folder);
    Paths parts;
    add_parts(parts, real, holds_any(real, common_places()), private_places());
    std::ranges::sort(parts);
    return parts;
}

fs::path real_path(const fs::path& path) {
    std::error_code error;
    const fs::path absolute = fs::absolute(path, error);
    fs::path real = fs::weakly_canonical(absolute, error);
    real = error ? absolute.lexically_normal() : real;
    return real.has_filename() ? real : real.parent_path();
}

bool is_within(const fs::path& path, const fs::path& folder) {
    return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
           folder.end();
}

std::optional<fs::path> program_on_path(const std::string& name) {
    for (const fs::path& folder : search_path("PATH")) {
        if (fs::path file = folder / name; access(file.c_str(), X_OK) == 0) {
            return file;
        }
    }
    return std::nullopt;
}

Paths search_path(const char* variable) {
    std::istringstream list(folder_in(variable).string());
    Paths folders;
    for (std::string folder; std::getline(list, folder, ':');) {
        folders.emplace_back(folder);
    }
    return folders;
}

} // namespace warpglass::confine

#include "core/pack/store.h"

#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/base/process.h"
#include "core/base/saved_text.h"
#include "core/confine/scratch.h"
#include "core/lesson/library.h"
#include "core/pack/archive.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstring>

namespace warpglass::pack {
namespace fs = std::filesystem;
namespace {

// In an installed pack: this line, and then where it came from. No pack can bring a hidden file.
constexpr const char* origin_file = ".origin";
constexpr std::string_view origin_heading = "warpglass pack origin 1\n";

// Also user@host:path, and a bare repository on this machine.
bool is_git_address(const std::string& origin) {
    if (file_exists(origin)) {
        return file_exists(fs::path(origin) / "HEAD") && file_exists(fs::path(origin) / "objects");
    }
    const std::size_t colon = origin.find(':');
    return origin.find("://") != std::string::npos ||
           (colon != std::string::npos && origin.find('@') < colon && colon < origin.find('/'));
}

Contents read_repository(const std::string& address, const std::stop_token& stop) {
    if (address.starts_with('-')) {
        throw InputError("a git URL cannot begin with a hyphen");
    }
    if (has_extension(address, ".wgpack")) {
        throw InputError("only a git repository is fetched: download this file, and install that");
    }
    const TemporaryFolder scratch;
    const fs::path clone = scratch.path() / "clone";
    // Other transports, such as ext::, run a command that the address names.
    const Command git{{"git", "-c", "core.hooksPath=/dev/null", "clone", "--quiet", "--depth=1",
                       "--no-local", "--no-recurse-submodules", "--template=", "--", address,
                       clone.string()},
                      {},
                      {{"GIT_ALLOW_PROTOCOL", "https:http:ssh:git:file"},
                       {"GIT_TERMINAL_PROMPT", "0"},
                       {"GIT_LFS_SKIP_SMUDGE", "1"}}};
    // A clone holds each file twice: checked out, and among git's objects.
    const auto too_large = [&] {
        return confine::usage_of(scratch.path())
            .exceeds({2 * most_pack_entries, 2 * most_pack_bytes});
    };
    const ProcessResult result =
        Process(git).wait({.time = std::chrono::minutes(5)}, stop, {.wrote_too_much = too_large});
    if (result.end == ProcessResult::End::file_limit || too_large()) {
        throw InputError(
            fmt::format("the repository is larger than a pack may be: {} MiB, in {} files",
                        most_pack_bytes >> 20U, most_pack_entries));
    }
    if (!result.succeeded()) {
        const std::string reason = result.end == ProcessResult::End::exited
                                       ? result.errors.substr(0, result.errors.find('\n'))
                                       : "it did not finish";
        throw Unavailable(fmt::format("git cannot fetch {}: {}", address, reason));
    }
    return read_folder(clone);
}

Contents read_origin(const std::string& origin, const std::stop_token& stop) {
    if (is_git_address(origin)) {
        return read_repository(origin, stop);
    }
    if (!file_exists(origin)) {
        throw InputError("there is no such file or folder");
    }
    if (!fs::is_directory(origin)) {
        return read_archive(origin);
    }
    return file_exists(in_any_case(fs::path(origin) / "pack.toml")) ? read_folder(origin)
                                                                    : Contents{};
}

Installed described(const fs::path& folder, bool built_in) {
    Installed installed{.id = folder.filename().string(), .folder = folder, .built_in = built_in};
    try {
        if (file_exists(folder / origin_file)) {
            const std::string text = read_file(folder / origin_file);
            installed.origin =
                text.starts_with(origin_heading) ? text.substr(origin_heading.size()) : "";
        }
        const lesson::Pack pack = lesson::load_pack(folder);
        installed.id = pack.id;
        installed.title = pack.title;
        installed.version = pack.version;
        installed.lessons = pack.lessons.size();
    } catch (const InputError& error) {
        installed.problem = error.what();
    }
    return installed;
}

// None if no pack has this id. One that Warpglass did not put there may be its author's only copy.
std::optional<Installed> changeable_pack(const std::string& id) {
    for (const Installed& pack : list()) {
        if (pack.id == id && pack.built_in) {
            throw InputError(fmt::format("the pack '{}' is part of Warpglass", id));
        }
        if (pack.id == id && pack.origin.empty()) {
            throw InputError(fmt::format("the pack '{}' was put in {} by hand: move or delete it "
                                         "yourself",
                                         id, pack.folder.string()));
        }
        if (pack.id == id) {
            return pack;
        }
    }
    return std::nullopt;
}

Installed installed_pack(const std::string& id) {
    std::optional<Installed> pack = changeable_pack(id);
    if (!pack) {
        throw InputError(fmt::format("no pack '{}' is installed (see `warpglass pack list`)", id));
    }
    return std::move(*pack);
}

// The old pack ends up in the staged one's place.
void swap_in(const fs::path& staged, const fs::path& folder) {
    if (renameat2(AT_FDCWD, staged.c_str(), AT_FDCWD, folder.c_str(), RENAME_EXCHANGE) == 0) {
        return;
    }
    if (errno != EINVAL) {
        throw InputError(
            fmt::format("cannot replace {}: {}", folder.string(), std::strerror(errno)));
    }
    const fs::path old = staged.parent_path() / "old"; // NFS cannot exchange
    fs::rename(folder, old);
    std::error_code error;
    if (fs::rename(staged, folder, error); error) {
        fs::rename(old, folder);
        throw InputError(fmt::format("cannot replace {}: {}", folder.string(), error.message()));
    }
}

std::string id_of_staged(const fs::path& staged) {
    const Installed pack = described(staged, false);
    if (!pack.problem.empty()) {
        const std::string prefix = staged.string() + "/";
        std::string problem = pack.problem;
        for (std::size_t at = 0; (at = problem.find(prefix)) != std::string::npos;) {
            problem.erase(at, prefix.size());
        }
        throw InputError(problem);
    }
    return pack.id;
}

Change install_from(const std::string& origin, const std::string& wanted_id,
                    const std::stop_token& stop) {
    const Contents contents = read_origin(origin, stop);
    if (!has_pack_manifest(contents)) {
        throw InputError("it holds no pack.toml");
    }
    TemporaryFolder::remove_abandoned(lesson::user_pack_folder(), std::chrono::hours(1));
    const TemporaryFolder staging(lesson::user_pack_folder());
    const fs::path staged = staging.path() / "pack";
    write_folder(contents, staged);
    write_file(staged / origin_file,
               std::string(origin_heading) + (file_exists(origin)
                                                  ? fs::absolute(origin).lexically_normal().string()
                                                  : origin));
    const std::string id = id_of_staged(staged);
    if (!wanted_id.empty() && id != wanted_id) {
        throw InputError(fmt::format("it now holds the pack '{}', not '{}'", id, wanted_id));
    }
    const std::optional<Installed> old = changeable_pack(id);
    if (old && !old->problem.empty()) {
        throw InputError(
            fmt::format("the installed pack cannot be read, and is left as it is ({}). "
                        "To replace it, first run `warpglass pack remove {}`",
                        old->problem, id));
    }
    if (stop.stop_requested()) {
        throw Unavailable("the installation was stopped");
    }
    if (!old) {
        fs::rename(staged, lesson::user_pack_folder() / id);
        return {Change::Kind::added, described(lesson::user_pack_folder() / id, false)};
    }
    const bool same = read_folder(old->folder) == contents;
    swap_in(staged, old->folder); // even so, since its origin may be new
    return {same ? Change::Kind::unchanged : Change::Kind::replaced, described(old->folder, false)};
}

Change install_or_refuse(const std::string& origin, const std::string& wanted_id,
                         const std::stop_token& stop) {
    const auto refusal = [&](const std::exception& error) {
        return InputError(fmt::format("cannot install {}: {}", origin, error.what()));
    };
    try {
        return install_from(origin, wanted_id, stop);
    } catch (const InputError& error) {
        throw refusal(error);
    } catch (const fs::filesystem_error& error) {
        throw refusal(error);
    }
}

} // namespace

Change install(const std::string& origin, const std::stop_token& stop) {
    return install_or_refuse(origin, "", stop);
}

Change update(const std::string& id, const std::stop_token& stop) {
    return install_or_refuse(installed_pack(id).origin, id, stop);
}

void remove(const std::string& id) {
    const Installed pack = installed_pack(id);
    const TemporaryFolder bin(lesson::user_pack_folder());
    std::error_code error;
    if (fs::rename(pack.folder, bin.path() / "pack", error); error) {
        throw InputError(
            fmt::format("cannot remove {}: {}", pack.folder.string(), error.message()));
    }
}

std::vector<Installed> list() {
    std::vector<Installed> packs;
    for (const bool built_in : {true, false}) {
        for (const fs::path& folder :
             lesson::pack_folders_in(built_in ? lesson_folder() : lesson::user_pack_folder())) {
            packs.push_back(described(folder, built_in));
        }
    }
    return packs;
}

} // namespace warpglass::pack

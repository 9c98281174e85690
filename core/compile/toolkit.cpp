#include "core/compile/toolkit.h"

#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/base/process.h"
#include "core/confine/readable.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <iterator>
#include <sstream>

namespace warpglass::compile {
namespace fs = std::filesystem;
namespace {

constexpr unsigned oldest_cuda = 12;
constexpr unsigned newest_cuda = 13;

// The likeliest first.
std::vector<fs::path> nvcc_candidates() {
    if (const char* chosen = std::getenv("WARPGLASS_NVCC"); chosen != nullptr && *chosen != 0) {
        if (access(chosen, X_OK) != 0) {
            throw Unavailable(fmt::format("WARPGLASS_NVCC names {}, which is no program.", chosen));
        }
        return {chosen};
    }
    const char* home = std::getenv("CUDA_HOME");
    std::vector<fs::path> found{confine::program_on_path("nvcc").value_or(""),
                                home != nullptr ? fs::path(home) / "bin/nvcc" : "",
                                "/usr/local/cuda/bin/nvcc", data_folder() / "cuda/bin/nvcc"};
    std::erase_if(found, [](const fs::path& nvcc) { return access(nvcc.c_str(), X_OK) != 0; });
    return found;
}

// The real nvcc has its profile beside it. Any other is a script that calls the real one, which
// says where it is; the other tools may have such scripts too.
fs::path behind_wrapper(const fs::path& nvcc) {
    if (file_exists(nvcc.parent_path() / "nvcc.profile")) {
        return nvcc;
    }
    constexpr std::string_view marker = "#$ _HERE_=";
    std::istringstream steps(
        run_process({{nvcc.string(), "--dryrun", "-E", "-x", "cu", "/dev/null"}}).errors);
    for (std::string step; std::getline(steps, step);) {
        if (step.starts_with(marker)) {
            return fs::path(step.substr(marker.size())) / "nvcc";
        }
    }
    return nvcc;
}

std::string answer_of(std::vector<std::string> arguments) {
    const ProcessResult result = run_process({.arguments = arguments});
    if (!result.succeeded()) {
        throw Unavailable(fmt::format("{} does not work: {}", arguments[0], result.errors));
    }
    return result.output.substr(0, result.output.find_last_not_of('\n') + 1);
}

// The number that follows each `marker`.
std::vector<unsigned> numbers_after(std::string_view text, std::string_view marker) {
    std::vector<unsigned> numbers;
    for (auto at = text.find(marker); at != std::string_view::npos;
         at = text.find(marker, at + 1)) {
        unsigned number = 0;
        if (std::from_chars(text.data() + at + marker.size(), text.end(), number).ec ==
            std::errc{}) {
            numbers.push_back(number);
        }
    }
    return numbers;
}

// NVIDIA's installer, conda and Debian each lay a toolkit out in their own way.
std::optional<fs::path> find_in_toolkit(const fs::path& nvcc,
                                        const std::vector<std::string>& names) {
    const fs::path top = nvcc.parent_path().parent_path();
    for (const fs::path& root : {top, top / "targets/x86_64-linux", top / "targets/sbsa-linux"}) {
        for (const std::string& name : names) {
            if (file_exists(root / name)) {
                return root / name;
            }
        }
    }
    return std::nullopt;
}

std::optional<unsigned> newest_gcc_of(const fs::path& nvcc) {
    const auto header = find_in_toolkit(nvcc, {"include/crt/host_config.h"});
    const auto limits = numbers_after(header ? read_file(*header) : "", "#if __GNUC__ > ");
    return limits.empty() ? std::nullopt : std::optional{std::ranges::max(limits)};
}

HostCompiler describe_host_compiler(const std::string& program) {
    HostCompiler compiler{.program = program, .identity = answer_of({program, "-dumpfullversion"})};
    compiler.major = static_cast<unsigned>(std::strtoul(compiler.identity.c_str(), nullptr, 10));
    const fs::path library = answer_of({program, "-print-file-name=libasan.so"});
    if (std::error_code error; library.is_absolute()) {
        compiler.sanitizer = fs::canonical(library, error);
    }
    return compiler;
}

// Its identity is so far only what it says of its version.
Toolkit find_nvcc() {
    std::string others;
    for (const fs::path& candidate : nvcc_candidates()) {
        Toolkit toolkit{.nvcc = behind_wrapper(fs::canonical(candidate))};
        toolkit.identity = answer_of({toolkit.nvcc.string(), "--version"});
        const auto majors = numbers_after(toolkit.identity, "release ");
        toolkit.major = majors.empty() ? 0 : majors[0];
        if (toolkit.major >= oldest_cuda && toolkit.major <= newest_cuda) {
            return toolkit;
        }
        others = majors.empty()
                     ? fmt::format(" ({} did not say which version it is)", candidate.string())
                     : fmt::format(" ({} is CUDA {})", candidate.string(), toolkit.major);
    }
    throw Unavailable(fmt::format(
        "No nvcc of CUDA {} or {} was found{}. Run `warpglass toolkit install`, which fetches one "
        "into your user folder, or install the CUDA Toolkit and put its bin folder on PATH.",
        oldest_cuda, newest_cuda, others));
}

} // namespace

HostCompiler find_host_compiler(std::optional<unsigned> newest) {
    constexpr unsigned oldest_gcc = 8;
    if (!confine::program_on_path("g++")) {
        throw Unavailable("No g++ was found, and nvcc needs one: install the package g++.");
    }
    HostCompiler usual = describe_host_compiler("g++");
    for (unsigned major = newest.value_or(0); usual.major > newest && major >= oldest_gcc;
         --major) {
        if (const std::string older = fmt::format("g++-{}", major);
            confine::program_on_path(older)) {
            return describe_host_compiler(older);
        }
    }
    return usual;
}

std::vector<fs::path> HostCompiler::software() const {
    const fs::path file = confine::real_path(confine::program_on_path(program).value_or(program));
    std::vector<fs::path> folders = confine::software_under(file.parent_path().parent_path());
    if (!sanitizer.empty()) { // the program may be a script, with the compiler elsewhere
        std::ranges::copy(confine::software_under(sanitizer.parent_path().parent_path()),
                          std::back_inserter(folders));
        folders.push_back(sanitizer);
    }
    folders.push_back(confine::program_on_path(program).value_or(file));
    return folders;
}

std::string Toolkit::version() const {
    return fmt::format("{}.{}", major, minor);
}

unsigned Toolkit::architecture_for(unsigned device_major, unsigned device_minor) const {
    const auto newer = std::ranges::upper_bound(architectures, device_major * 10 + device_minor);
    return newer == architectures.begin() ? *newer : *std::prev(newer);
}

std::vector<fs::path> Toolkit::software() const {
    std::vector<fs::path> folders = host.software();
    std::ranges::copy(confine::software_under(confine::real_path(nvcc).parent_path().parent_path()),
                      std::back_inserter(folders));
    if (!library_folder.empty()) {
        folders.push_back(library_folder);
    }
    return folders;
}

std::string Toolkit::tool(const std::string& name) const {
    return (nvcc.parent_path() / name).string();
}

Toolkit find_toolkit() {
    Toolkit toolkit = find_nvcc();
    const std::string banner = toolkit.identity;
    toolkit.architectures =
        numbers_after(answer_of({toolkit.nvcc.string(), "--list-gpu-arch"}), "compute_");
    std::ranges::sort(toolkit.architectures);
    if (toolkit.architectures.empty()) {
        throw Unavailable(
            fmt::format("{} did not say which GPUs it compiles for.", toolkit.nvcc.string()));
    }
    const auto minors = numbers_after(banner, fmt::format("release {}.", toolkit.major));
    toolkit.minor = minors.empty() ? 0 : minors[0];
    toolkit.newest_gcc = newest_gcc_of(toolkit.nvcc);
    toolkit.host = find_host_compiler(toolkit.newest_gcc);
    toolkit.identity = toolkit.nvcc.string() + banner + toolkit.host.identity;

    const std::string runtime = fmt::format("libcudart.so.{}", toolkit.major);
    if (const auto library =
            find_in_toolkit(toolkit.nvcc, {"lib64/" + runtime, "lib/" + runtime})) {
        toolkit.library_folder = library->parent_path();
    }
    return toolkit;
}

std::string host_compiler_advice(const Toolkit& toolkit) {
    const unsigned newest = toolkit.newest_gcc.value_or(toolkit.host.major);
    return fmt::format("CUDA {} accepts g++ up to version {}, and this is version {}. Install the "
                       "package g++-{}, which is then used by itself, or a newer toolkit.",
                       toolkit.version(), newest, toolkit.host.major, newest);
}

} // namespace warpglass::compile

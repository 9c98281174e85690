#include "core/run/pass.h"

#include "core/base/errors.h"
#include "core/recording/wire.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/personality.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>

namespace warpglass::run {
namespace {

constexpr std::size_t most_waiting = 6;

// It goes on past an error, leaves crashes to the probe, and leaves the addresses free that CUDA
// wants. Its own reports are not read, so it need not name anything.
constexpr const char* sanitizer_options =
    "halt_on_error=0:detect_leaks=0:detect_odr_violation=0:protect_shadow_gap=0:symbolize=0:"
    "allocator_may_return_null=1:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:use_sigaltstack=0:"
    "detect_stack_use_after_return=0:print_legend=0";

// The loader splits LD_PRELOAD at spaces, so libraries go by name and their folders on the path.
std::map<std::string, std::string> loader_environment(const compile::Toolkit& toolkit,
                                                      bool sanitized, Engine engine) {
    std::string folders = library_folder().string();
    if (folders.find_first_of(":;") != std::string::npos) {
        throw Unavailable("Warpglass cannot run programs from " + folders +
                          ", since Linux splits a library's path at ':' and ';'. Move it to a "
                          "folder without those.");
    }
    for (const char* more : {toolkit.library_folder.c_str(),
                             static_cast<const char*>(std::getenv("LD_LIBRARY_PATH"))}) {
        folders += more != nullptr && *more != 0 ? std::string(":") + more : "";
    }
    const std::string preload = (sanitized ? toolkit.host.sanitizer.string() + ":" : "") +
                                "libwarpglass_probe.so" +
                                (engine == Engine::sim ? ":libwarpglass_simulated_runtime.so" : "");
    return {{"LD_LIBRARY_PATH", folders}, {"LD_PRELOAD", preload}};
}

bool may_overlap_work(const compile::Build& build) {
    return std::ranges::any_of(build.host.imported_functions, [](const std::string& name) {
        const auto has = [&](const char* part) { return name.find(part) != std::string::npos; };
        return has("StreamCreate") || has("Graph") || has("_ptsz");
    });
}

// Older sanitizers fail at random where the kernel spreads addresses widely. This thread's next
// child inherits the setting.
class FixedAddresses {
public:
    explicit FixedAddresses(bool wanted) {
        personality(static_cast<unsigned>(before_) | (wanted ? unsigned{ADDR_NO_RANDOMIZE} : 0U));
    }
    ~FixedAddresses() { personality(static_cast<unsigned>(before_)); }
    FixedAddresses(const FixedAddresses&) = delete;
    FixedAddresses& operator=(const FixedAddresses&) = delete;

private:
    int before_ = personality(0xffffffff);
};

} // namespace

class MappedFile {
public:
    MappedFile(const std::filesystem::path& path, int protection) {
        const int file = open(path.c_str(), O_RDWR | O_CLOEXEC);
        size_ = file < 0 ? 0 : static_cast<std::size_t>(lseek(file, 0, SEEK_END));
        data_ = size_ == 0 ? MAP_FAILED
                           : mmap(nullptr, size_, protection, MAP_SHARED | MAP_POPULATE, file, 0);
        close(file);
    }
    ~MappedFile() {
        if (data_ != MAP_FAILED) {
            munmap(data_, size_);
        }
    }
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;

    // Empty if the file is missing.
    [[nodiscard]] std::span<char> bytes() const {
        return data_ == MAP_FAILED ? std::span<char>{}
                                   : std::span(static_cast<char*>(data_), size_);
    }

private:
    void* data_;
    std::size_t size_;
};

std::string PassCommand::identity() const {
    return wire::encode(command.arguments) + wire::encode(command.environment) + inputs.identity() +
           wire::encode(mode);
}

bool reaches_out(const compile::Build& build) {
    static constexpr auto starts = std::to_array<std::string_view>(
        {"fopen",    "freopen",     "open",      "popen",       "creat",  "system",
         "exec",     "posix_spawn", "fork",      "vfork",       "daemon", "syscall",
         "remove",   "rename",      "unlink",    "mkdir",       "chdir",  "scandir",
         "stat",     "lstat",       "access",    "glob",        "ftw",    "nftw",
         "realpath", "cuModule",    "cuLibrary", "cudaLibrary", "nvrtc"});
    static constexpr std::array<std::string_view, 3> classes{"fstream", "filebuf", "filesystem"};
    return std::ranges::any_of(build.host.imported_functions, [](std::string_view name) {
        return std::ranges::any_of(starts, [&](auto start) { return name.starts_with(start); }) ||
               std::ranges::any_of(classes,
                                   [&](auto part) { return name.find(part) != name.npos; });
    });
}

PassCommand pass_command(const compile::Toolkit& toolkit, const compile::Build& build,
                         const source::Program& program, const confine::Paths& readable,
                         probe::Mode mode) {
    const Engine engine = probe::engine_of(mode);
    PassCommand result{
        {program.arguments, {}, loader_environment(toolkit, build.options.sanitize, engine)},
        {program.folder, program.arguments, readable},
        mode,
        build.options.sanitize,
        {.read = toolkit.software(), .uses_gpu = engine == Engine::gpu}};
    result.rights.read.push_back(build.executable());
    if (reaches_out(build)) {
        result.inputs.plan_links();
    }
    result.command.arguments.insert(result.command.arguments.begin(), build.executable().string());
    if (build.options.sanitize) {
        result.command.environment["ASAN_OPTIONS"] = sanitizer_options;
    }
    if (engine == Engine::gpu) {
        result.command.environment[probe::warm_variable] = "1";
        result.command.environment["CUDA_CACHE_DISABLE"] = "1"; // its home is a scratch folder
    } else if (std::getenv("GLIBC_TUNABLES") == nullptr) {
        // Huge pages for large arrays: their page faults take longer than simulating a kernel.
        result.command.environment["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1";
    }
    if (mode == probe::Mode::traced || (engine == Engine::gpu && !may_overlap_work(build))) {
        // Its kernels run one at a time, and a context with one queue is made in half the time.
        result.command.environment["CUDA_DEVICE_MAX_CONNECTIONS"] = "1";
    }
    return result;
}

Pass::Pass(PassCommand pass) : scratch_(folder_.path(), pass.inputs) {
    const std::filesystem::path lifeline = folder_.path() / "lifeline";
    pass.command.environment[probe::folder_variable] = folder_.path().string();
    pass.command = scratch_.confined(pass.command, pass.rights);
    if (mkfifo(lifeline.c_str(), 0600) != 0 ||
        (lifeline_ = open(lifeline.c_str(), O_RDWR | O_CLOEXEC)) < 0) {
        throw Unavailable("cannot make " + lifeline.string() + ": " + std::strerror(errno));
    }
    try {
        const FixedAddresses fixed(pass.sanitized);
        process_.emplace(pass.command);
    } catch (const Unavailable&) {
        close(lifeline_);
        throw;
    }
}

Pass::~Pass() {
    if (process_ && !is_under_way_) { // it writes nothing more, and a context takes long to go
        process_->abandon();
    }
    close(lifeline_);
}

void Pass::start(const probe::Settings& settings) {
    write_file(folder_.path() / "settings", wire::encode(settings));
    write_file(folder_.path() / "progress", std::string(sizeof(events::Progress), '\0'));
    progress_ = std::make_unique<MappedFile>(folder_.path() / "progress", PROT_READ | PROT_WRITE);
    journal_.emplace(folder_.path() / "journal", settings.source_paths.size());
    ours_ = confine::usage_of(folder_.path());
    if (progress_->bytes().empty() || write(lifeline_, "g", 1) != 1) {
        throw Unavailable(std::string("cannot start the program: ") + std::strerror(errno));
    }
    is_under_way_ = true;
    may_linger_ = settings.may_linger;
}

void Pass::pause() const {
    process_->signal(SIGSTOP);
}

events::Progress& Pass::progress() const {
    return *reinterpret_cast<events::Progress*>(progress_->bytes().data());
}

void Pass::share_cores(bool shares) const {
    progress().shares_cores = shares;
}

std::optional<int> Pass::announced_exit() const {
    char code = 0;
    return may_linger_ && std::ifstream(folder_.path() / "exit").get(code)
               ? std::optional<int>(static_cast<unsigned char>(code))
               : std::nullopt;
}

PassResult Pass::finish(const Limits& limits, const std::stop_token& stop, const Pass* companion,
                        const std::function<void(const events::Progress&)>& on_progress) {
    process_->signal(SIGCONT);
    const auto wrote_too_much = [&] {
        constexpr std::uint64_t probes_files = 2; // its notes, and its exit code
        return confine::usage_of(folder_.path())
            .exceeds({ours_.files + probes_files + limits.written_files,
                      ours_.bytes + limits.written_bytes});
    };
    const ProcessHooks hooks{[&] { on_progress(progress()); },
                             [&](pid_t) {
                                 progress().time_is_up = true;
                                 process_->signal(probe::time_up_signal);
                             },
                             [this] { return announced_exit(); }, wrote_too_much,
                             companion != nullptr ? &*companion->process_ : nullptr};
    ProcessResult process =
        process_->wait({limits.time, limits.memory_bytes, limits.output_bytes}, stop, hooks);
    if (process.code == -SIGXFSZ || wrote_too_much()) {
        process.end = ProcessResult::End::file_limit;
    }
    is_under_way_ = false;
    return {journal_->finish(), std::move(process)};
}

void WaitingRoom::prepare(const PassCommand& command) {
    const std::scoped_lock lock(mutex_);
    const std::string identity = command.identity();
    if (std::ranges::none_of(waiting_,
                             [&](const auto& entry) { return entry.first == identity; })) {
        if (waiting_.size() == most_waiting) {
            waiting_.erase(waiting_.begin());
        }
        waiting_.emplace_back(identity, std::make_unique<Pass>(command));
    }
}

std::unique_ptr<Pass> WaitingRoom::take(const PassCommand& command) {
    const std::scoped_lock lock(mutex_);
    const std::string identity = command.identity();
    const auto found =
        std::ranges::find_if(waiting_, [&](const auto& entry) { return entry.first == identity; });
    if (found == waiting_.end()) {
        return std::make_unique<Pass>(command);
    }
    std::unique_ptr<Pass> pass = std::move(found->second);
    waiting_.erase(found);
    return pass;
}

void WaitingRoom::clear() {
    const std::scoped_lock lock(mutex_);
    waiting_.clear();
}

} // namespace warpglass::run

#include "core/base/process.h"

#include "core/base/errors.h"
#include "core/base/process_group.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>
#include <utility>

namespace warpglass {
namespace {

using Clock = std::chrono::steady_clock;
using End = ProcessResult::End;

constexpr std::chrono::milliseconds tick{25};
constexpr std::chrono::seconds last_words{2};

std::vector<std::string> environment_of(const Command& command) {
    const std::map<std::string, std::string>& changes = command.environment;
    std::vector<std::string> entries;
    for (char** entry = environ; command.inherits_environment && *entry != nullptr; ++entry) {
        const std::string text = *entry;
        if (!changes.contains(text.substr(0, text.find('=')))) {
            entries.push_back(text);
        }
    }
    for (const auto& [name, value] : changes) {
        entries.push_back(std::string(name).append("=").append(value));
    }
    return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& text : strings) {
        pointers.push_back(text.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

// When one end of a pipe closes, Linux signals whom the other end names. Only we hold the two, so
// the group is killed however we end.
void tether(const std::array<int, 2>& ends, pid_t group) {
    for (const int end : ends) {
        fcntl(end, F_SETOWN, -group);
        fcntl(end, F_SETSIG, SIGKILL);
        fcntl(end, F_SETFL, O_ASYNC);
    }
}

bool has_ended(pid_t pid) {
    siginfo_t info{};
    return waitid(P_PID, static_cast<id_t>(pid), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
}

// Takes what has come, up to a little past `most`. At the pipe's end, stops `watch` watching it.
void drain(pollfd& watch, std::string& text, std::uint64_t most) {
    std::array<char, 65536> chunk; // NOLINT(cppcoreguidelines-pro-type-member-init)
    while (watch.fd >= 0 && text.size() <= most) {
        const ssize_t got = read(watch.fd, chunk.data(), chunk.size());
        if (got <= 0) {
            watch.fd = got == 0 ? -1 : watch.fd;
            return;
        }
        text.append(chunk.data(), static_cast<std::size_t>(got));
    }
}

} // namespace

Process::Process(const Command& command) {
    std::array<int, 2> output{-1, -1};
    std::array<int, 2> errors{-1, -1};
    int code = 0;
    for (std::array<int, 2>* ends : {&output, &errors, &tether_}) {
        code = pipe2(ends->data(), O_CLOEXEC) == 0 ? code : errno;
    }

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors[1], STDERR_FILENO);
    if (!command.folder.empty()) {
        posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
    }
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK |
                                              POSIX_SPAWN_SETSIGDEF);

    std::vector<std::string> arguments = command.arguments;
    std::vector<std::string> environment = environment_of(command);
    if (code == 0) {
        code = posix_spawnp(&pid_, arguments.at(0).c_str(), &actions, &attributes,
                            pointers_to(arguments).data(), pointers_to(environment).data());
    }
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    close(output[1]);
    close(errors[1]);
    if (code != 0) {
        for (const int end : {output[0], errors[0], tether_[0], tether_[1]}) {
            close(end);
        }
        throw Unavailable("cannot start " + arguments[0] + ": " + std::strerror(code));
    }
    tether(tether_, pid_);
    output_ = output[0];
    errors_ = errors[0];
    fcntl(output_, F_SETFL, O_NONBLOCK);
    fcntl(errors_, F_SETFL, O_NONBLOCK);
}

Process::~Process() {
    if (pid_ != 0) {
        kill_and_reap();
    }
    for (const int end : {output_, errors_, tether_[0], tether_[1]}) {
        close(end);
    }
}

bool Process::is_running() const {
    return pid_ != 0 && !has_ended(pid_);
}

void Process::signal(int number) const {
    if (pid_ != 0) {
        kill(-pid_, number);
    }
}

void Process::abandon() {
    signal(SIGKILL);
    if (pid_ != 0) {
        std::thread([pid = std::exchange(pid_, 0)] {
            while (waitpid(pid, nullptr, 0) < 0 && errno == EINTR) {
            }
        }).detach();
    }
}

int Process::kill_and_reap() {
    kill(-pid_, SIGKILL);
    int status = 0;
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
    }
    pid_ = 0;
    return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

ProcessResult Process::wait(const ProcessLimits& limits, const std::stop_token& stop,
                            const ProcessHooks& hooks) {
    // Where the kernel has no pidfd, the end is noticed at the next tick instead.
    const auto exit_signal_of = [](const Process* process) {
        return process != nullptr ? static_cast<int>(syscall(SYS_pidfd_open, process->pid_, 0))
                                  : -1;
    };
    const int exit_signal = exit_signal_of(this);
    const int companions_exit = exit_signal_of(hooks.companion);
    std::array<pollfd, 4> watched{{{output_, POLLIN, 0},
                                   {errors_, POLLIN, 0},
                                   {exit_signal, POLLIN, 0},
                                   {companions_exit, POLLIN, 0}}};
    GroupWatch group(pid_, limits);
    ProcessResult result;
    std::optional<End> cut;
    std::optional<int> announced;
    auto deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                       std::min(limits.time, std::chrono::duration<double>(1e9)));
    auto next_tick = Clock::now() + tick;
    for (bool done = false; !done;) {
        poll(watched.data(), watched.size(), static_cast<int>(tick.count()));
        announced = hooks.announced_exit ? hooks.announced_exit() : std::nullopt;
        done = announced || has_ended(pid_);
        drain(watched[0], result.output, limits.output_bytes);
        drain(watched[1], result.errors, limits.output_bytes);
        const auto now = Clock::now();
        if (watched[3].revents != 0) {
            watched[3].fd = -1;
            next_tick = now;
        }
        if (result.output.size() + result.errors.size() > limits.output_bytes) {
            cut = End::output_limit;
            break;
        }
        if (done) {
            break;
        }
        if (stop.stop_requested()) {
            cut = End::stopped;
            break;
        }
        if (now >= deadline) {
            done = cut.has_value() || !hooks.on_time_up;
            cut = End::time_limit;
            deadline = now + last_words;
            if (!done) {
                hooks.on_time_up(pid_);
            }
        } else if (now >= next_tick) {
            next_tick = now + tick;
            if (const std::optional<End> limit = group.exceeded()) {
                cut = limit;
                done = true;
            } else if (hooks.wrote_too_much && hooks.wrote_too_much()) {
                cut = End::file_limit;
                done = true;
            } else if (hooks.on_tick) {
                hooks.on_tick();
            }
        }
    }
    close(exit_signal);
    close(companions_exit);
    result.code = announced ? *announced : kill_and_reap();
    result.end = cut.value_or(result.code < 0 ? End::signalled : End::exited);
    result.output.resize(std::min<std::uint64_t>(result.output.size(), limits.output_bytes));
    result.errors.resize(std::min<std::uint64_t>(result.errors.size(), limits.output_bytes));
    return result;
}

} // namespace warpglass

// A child process under limits. It has a process group of its own, and none of that group outlives
// this object, even if we are killed.
#pragma once

#include <sys/types.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace warpglass {

struct Command {
    std::vector<std::string> arguments; // no shell is involved; the first is looked up on PATH
    std::filesystem::path folder{};
    std::map<std::string, std::string> environment{}; // on top of ours
    bool inherits_environment = true;                 // if not, `environment` is all that it gets
};

// Of its whole group, which is watched from outside.
struct ProcessLimits {
    std::chrono::duration<double> time{120};
    std::uint64_t memory_bytes = std::uint64_t{8} << 30U; // resident
    std::uint64_t output_bytes = std::uint64_t{16} << 20U;
    std::uint64_t processes = 64; // at one time
    std::uint64_t threads = 4096;
};

class Process;

struct ProcessHooks {
    std::function<void()> on_tick{}; // about every 25 ms
    // If set, the process gets a moment more after this, to say where it is stuck.
    std::function<void(pid_t)> on_time_up{};
    // If it gives a code, the process counts as having exited with that, and is left as it is.
    std::function<std::optional<int>()> announced_exit{};
    std::function<bool()> wrote_too_much{}; // asked at each tick
    const Process* companion = nullptr;     // its end brings a tick at once
};

struct ProcessResult {
    enum class End : std::uint8_t {
        exited,
        signalled,
        stopped,
        time_limit,
        memory_limit,
        output_limit,
        process_limit,
        file_limit
    };
    End end = End::exited;
    int code = 0; // the exit code, or minus the signal
    std::string output;
    std::string errors;

    [[nodiscard]] bool succeeded() const { return end == End::exited && code == 0; }
};

class Process {
public:
    // Standard input is empty. Throws Unavailable if the program cannot be started.
    explicit Process(const Command& command);
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    // The time limit counts from this call.
    ProcessResult wait(const ProcessLimits& limits, const std::stop_token& stop = {},
                       const ProcessHooks& hooks = {});

    [[nodiscard]] bool is_running() const;
    // To all of its group.
    void signal(int number) const;
    // Kills it, and does not wait for it to be gone.
    void abandon();

private:
    int kill_and_reap();

    pid_t pid_ = 0;
    int output_ = -1;
    int errors_ = -1;
    std::array<int, 2> tether_{-1, -1};
};

inline ProcessResult run_process(const Command& command, const ProcessLimits& limits = {},
                                 const std::stop_token& stop = {}) {
    return Process(command).wait(limits, stop);
}

} // namespace warpglass

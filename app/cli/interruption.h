// Ctrl-C and its kin as a stop request. The program under test has a process group of its own, so
// the terminal's signal never reaches it: if we simply died, it would run on.
#pragma once

#include <atomic>
#include <csignal>
#include <stop_token>
#include <thread>

namespace warpglass::cli {

// Make it before any other thread starts.
class Interruption {
public:
    Interruption();
    // If a signal came, the process ends by it here, as the shell expects.
    ~Interruption();
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;

    [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }

private:
    sigset_t signals_{};
    std::stop_source stop_;
    std::atomic<bool> closing_ = false;
    int received_ = 0;
    std::thread watcher_;
};

} // namespace warpglass::cli

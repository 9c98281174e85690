// Threads that sleep until there is a job for all of them.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace warpglass::sim {

// The cores that this process may use.
[[nodiscard]] unsigned available_cores();

class Workers {
public:
    // `count` includes the caller of `run`. There are fewer if the system refuses a thread.
    explicit Workers(unsigned count);
    ~Workers();
    Workers(const Workers&) = delete;
    Workers& operator=(const Workers&) = delete;

    [[nodiscard]] unsigned count() const { return static_cast<unsigned>(threads_.size()) + 1; }
    // Calls `job`, which must not throw, with 0 here and with their numbers on those others that
    // wake before it has returned here. Then waits for them.
    void run(const std::function<void(unsigned)>& job);

private:
    void serve(unsigned number);

    std::mutex mutex_;
    std::condition_variable job_posted_;
    std::condition_variable job_done_;
    const std::function<void(unsigned)>* job_ = nullptr;
    std::uint64_t jobs_posted_ = 0;
    unsigned busy_ = 0;
    bool closing_ = false;
    std::vector<std::thread> threads_;
};

} // namespace warpglass::sim

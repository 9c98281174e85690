// Work on another thread that is stopped, and waited for, if nobody takes its result.
#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <stop_token>
#include <thread>

namespace warpglass::run {

template <typename T> class Background {
public:
    Background(const std::stop_token& outer, std::function<T(const std::stop_token&)> work)
        : task_(std::move(work)), result_(task_.get_future().share()),
          thread_([this](const std::stop_token& stop) { task_(stop); }),
          forward_(outer, [this] { thread_.request_stop(); }) {}

    [[nodiscard]] bool is_ready_within(std::chrono::milliseconds time) const {
        return result_.wait_for(time) == std::future_status::ready;
    }
    // Waits, and throws what the work threw.
    [[nodiscard]] const T& get() const { return result_.get(); }

private:
    std::packaged_task<T(const std::stop_token&)> task_;
    std::shared_future<T> result_;
    std::jthread thread_;
    std::stop_callback<std::function<void()>> forward_;
};

} // namespace warpglass::run

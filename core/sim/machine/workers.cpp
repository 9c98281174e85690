#include "core/sim/machine/workers.h"

#include "core/sim/machine/float_control.h"

#include <sched.h>

#include <system_error>

namespace warpglass::sim {

unsigned available_cores() {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        return std::max(std::thread::hardware_concurrency(), 1U);
    }
    return static_cast<unsigned>(CPU_COUNT(&allowed));
}

Workers::Workers(unsigned count) {
    for (unsigned number = 1; number < count; ++number) {
        try {
            threads_.emplace_back([this, number] { serve(number); });
        } catch (const std::system_error&) {
            break;
        }
    }
}

Workers::~Workers() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    job_posted_.notify_all();
    for (std::thread& thread : threads_) {
        thread.join();
    }
}

void Workers::run(const std::function<void(unsigned)>& job) {
    std::unique_lock lock(mutex_);
    job_ = &job;
    ++jobs_posted_;
    lock.unlock();
    job_posted_.notify_all();
    job(0);
    lock.lock();
    job_ = nullptr;
    job_done_.wait(lock, [&] { return busy_ == 0; });
}

void Workers::serve(unsigned number) {
    const ScopedFloatControl standard;
    std::unique_lock lock(mutex_);
    for (std::uint64_t served = 0;;) {
        job_posted_.wait(lock,
                         [&] { return closing_ || (job_ != nullptr && jobs_posted_ != served); });
        if (closing_) {
            return;
        }
        served = jobs_posted_;
        const auto& job = *job_;
        ++busy_;
        lock.unlock();
        job(number);
        lock.lock();
        --busy_;
        job_done_.notify_one();
    }
}

} // namespace warpglass::sim

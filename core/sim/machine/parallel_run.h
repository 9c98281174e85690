// Blocks on all cores, with just the outcome of running them one after another.
//
// Each core takes the next batch of blocks and runs it against an Overlay. Batches are committed in
// their order, each after a check that it read nothing which those before it wrote in the meantime.
// The first batch that fails the check, or meets what cannot be taken back (a fault, a child
// launch, an atomic whose result matters), ends the attempt: the caller goes on from there, in
// turn.
#pragma once

#include "core/sim/machine/block.h"
#include "core/sim/machine/workers.h"

#include <chrono>

namespace warpglass::sim {

// How many blocks to run between commits: enough to make a commit cheap, and few enough that what
// they leave stays in the cache. Results never depend on it.
class BatchSize {
public:
    using Clock = std::chrono::steady_clock;

    [[nodiscard]] std::uint64_t blocks() const { return blocks_; }
    [[nodiscard]] Clock::duration time_for(std::uint64_t count) const;
    void learn(std::uint64_t count, Clock::duration taken);

private:
    std::uint64_t blocks_ = 1;
    Clock::duration per_block_{};
};

class ParallelRun {
public:
    ParallelRun(Machine& machine, unsigned cores);
    ~ParallelRun();
    ParallelRun(const ParallelRun&) = delete;
    ParallelRun& operator=(const ParallelRun&) = delete;

    // Runs the machine's grid from this position of its order. Gives the position that it reached.
    [[nodiscard]] std::uint64_t run_from(std::uint64_t position, const BatchSize& size);

private:
    struct Batch;

    void work(unsigned core);
    bool claim(Batch& batch);
    void run_batch(Batch& batch);
    [[nodiscard]] bool is_sound(const Batch& batch) const;
    void commit_finished(std::unique_lock<std::mutex>& lock);

    Machine& machine_;
    Workers workers_;
    unsigned cores_ = 0; // of the workers, in this attempt
    // Each core has several, so that it need not wait for its turn after each batch.
    std::vector<std::unique_ptr<Batch>> batches_;
    std::vector<Overlay::Footprint> footprints_; // of the latest commits, by ticket

    std::mutex mutex_;
    std::condition_variable batch_freed_;
    std::vector<Batch*> under_way_; // by ticket
    BatchSize size_;
    std::uint64_t next_position_ = 0;
    std::uint64_t committed_position_ = 0;
    std::uint64_t next_ticket_ = 0;
    std::atomic<std::uint64_t> turn_{0}; // the ticket to commit next
    std::atomic<bool> abandoned_{false};
    bool committing_ = false;
};

} // namespace warpglass::sim

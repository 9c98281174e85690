#include "core/sim/machine/parallel_run.h"

#include "core/sim/machine/block_order.h"

namespace warpglass::sim {
namespace {

constexpr std::chrono::microseconds batch_time{300};
// Enough that a core does not run dry behind one slow batch, where blocks differ widely in cost.
constexpr unsigned batches_per_core = 8;

} // namespace

BatchSize::Clock::duration BatchSize::time_for(std::uint64_t count) const {
    return per_block_ * static_cast<Clock::rep>(std::min<std::uint64_t>(count, 1U << 20U));
}

void BatchSize::learn(std::uint64_t count, Clock::duration taken) {
    per_block_ = std::max(taken / static_cast<Clock::rep>(count), Clock::duration{1});
    const auto fitting = static_cast<std::uint64_t>(batch_time / per_block_);
    blocks_ = std::clamp<std::uint64_t>(fitting, 1, 4 * blocks_);
}

struct ParallelRun::Batch {
    enum class State : std::uint8_t { free, running, finished, failed };

    explicit Batch(Machine& machine) : block(machine), order(machine) {}

    Block block;
    BlockOrder order;
    RunAhead ahead;
    State state = State::free;
    std::uint64_t ticket = 0;
    std::uint64_t first_unseen = 0; // the first ticket that was not committed when it began
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
};

ParallelRun::ParallelRun(Machine& machine, unsigned cores) : machine_(machine), workers_(cores) {
    for (unsigned i = 0; i < workers_.count() * batches_per_core; ++i) {
        Batch* batch = batches_.emplace_back(std::make_unique<Batch>(machine)).get();
        batch->ahead.check = [this, batch] {
            if (abandoned_ || (turn_ == batch->ticket && !is_sound(*batch))) {
                throw NotMyTurn{};
            }
        };
    }
    footprints_.resize(batches_.size());
    under_way_.resize(batches_.size());
}

ParallelRun::~ParallelRun() = default;

std::uint64_t ParallelRun::run_from(std::uint64_t position, const BatchSize& size) {
    size_ = size;
    next_position_ = committed_position_ = position;
    turn_ = next_ticket_ = 0;
    abandoned_ = false;
    cores_ = machine_.share_of(workers_.count());
    workers_.run([this](unsigned core) {
        if (core < cores_) {
            work(core);
        }
    });
    for (const auto& batch : batches_) {
        if (std::exchange(batch->state, Batch::State::free) != Batch::State::free) {
            batch->block.discard();
        }
    }
    return committed_position_;
}

bool ParallelRun::claim(Batch& batch) {
    const std::uint64_t left = machine_.grid.shape.grid.count() - next_position_;
    if (left == 0 || abandoned_ || machine_.time_is_up() ||
        cores_ != machine_.share_of(workers_.count())) {
        return false;
    }
    batch.state = Batch::State::running;
    batch.ticket = next_ticket_++;
    batch.first_unseen = turn_;
    batch.begin = next_position_;
    batch.end = next_position_ += std::min(size_.blocks(), (left - 1) / cores_ + 1);
    under_way_[batch.ticket % under_way_.size()] = &batch;
    return true;
}

void ParallelRun::run_batch(Batch& batch) {
    batch.ahead.overlay.begin(machine_.serial);
    for (std::uint64_t position = batch.begin; position < batch.end; ++position) {
        batch.block.start(batch.order.block_at(position), &batch.ahead);
        if (abandoned_.load(std::memory_order_relaxed) || !batch.block.run()) {
            throw NotMyTurn{};
        }
    }
}

void ParallelRun::work(unsigned core) {
    const auto own = std::span(batches_).subspan(core * batches_per_core, batches_per_core);
    std::unique_lock lock(mutex_);
    for (;;) {
        auto free = own.end();
        batch_freed_.wait(lock, [&] {
            free = std::find_if(own.begin(), own.end(), [](const auto& batch) {
                return batch->state == Batch::State::free;
            });
            return free != own.end() || abandoned_;
        });
        if (free == own.end() || !claim(**free)) {
            return;
        }
        Batch& batch = **free;
        lock.unlock();
        const auto started = BatchSize::Clock::now();
        auto outcome = Batch::State::finished;
        try {
            run_batch(batch);
        } catch (...) {
            outcome = Batch::State::failed; // if it was no fluke, it happens again in its turn
        }
        const auto taken = BatchSize::Clock::now() - started;
        lock.lock();
        batch.state = outcome;
        size_.learn(batch.end - batch.begin, taken);
        commit_finished(lock);
    }
}

bool ParallelRun::is_sound(const Batch& batch) const {
    for (std::uint64_t ticket = batch.first_unseen; ticket < batch.ticket; ++ticket) {
        if (!batch.ahead.overlay.is_untouched_by(footprints_[ticket % footprints_.size()])) {
            return false;
        }
    }
    return batch.ahead.overlay.regions_are_unspoilt();
}

// Whoever finds the next batch finished commits it, and any that follow.
void ParallelRun::commit_finished(std::unique_lock<std::mutex>& lock) {
    while (!committing_ && !abandoned_ && turn_ < next_ticket_) {
        Batch& batch = *under_way_[turn_ % under_way_.size()];
        if (batch.state == Batch::State::running) {
            return;
        }
        committing_ = true;
        lock.unlock();
        const bool sound = batch.state == Batch::State::finished && is_sound(batch);
        if (sound) {
            batch.ahead.overlay.apply(footprints_[batch.ticket % footprints_.size()]);
            batch.block.commit();
        }
        lock.lock();
        committing_ = false;
        if (sound) {
            committed_position_ = batch.end;
            batch.state = Batch::State::free;
            ++turn_;
        } else {
            abandoned_ = true;
        }
        batch_freed_.notify_all();
    }
}

} // namespace warpglass::sim

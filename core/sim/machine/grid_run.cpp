#include "core/sim/machine/grid_run.h"

#include "core/sim/library/device_library.h"

namespace warpglass::sim {
namespace {

// Less work than this is not worth waking the other cores for.
constexpr std::chrono::microseconds least_parallel_time{400};
constexpr std::size_t most_stuck_entries = 4096;

} // namespace

GridRun::GridRun(Machine& machine)
    : machine_(machine), cores_(machine.setup.cores != 0 ? machine.setup.cores : available_cores()),
      order_(machine) {}

void GridRun::number_threads(Dim3 block) {
    machine_.thread_rows.resize(LaunchShape{.block = block}.warps_per_block());
    for (std::uint32_t thread = 0; thread < machine_.thread_rows.size() * warp_size; ++thread) {
        const Dim3 position = block.position_of(thread);
        ThreadRows& rows = machine_.thread_rows[thread / warp_size];
        rows.index[0].lanes[thread % warp_size] = position.x;
        rows.index[1].lanes[thread % warp_size] = position.y;
        rows.index[2].lanes[thread % warp_size] = position.z;
        rows.warp.lanes[thread % warp_size] = thread / warp_size;
    }
}

void GridRun::fill_grid_inputs(const GridStart& start) {
    const auto dynamic = static_cast<std::uint32_t>(start.shape.dynamic_shared_bytes);
    const auto fixed = static_cast<std::uint32_t>(start.kernel->resources.static_shared_bytes);
    const GridFacts facts{start.shape.block,
                          start.shape.grid,
                          dynamic,
                          dynamic + fixed,
                          machine_.setup.profile.multiprocessors,
                          start.id + 1U,
                          start.workspace};
    const std::span fact_bytes(reinterpret_cast<const std::uint8_t*>(&facts), sizeof facts);
    for (const GridInput& input : start.program->grid_inputs) {
        const auto source = input.source == GridInput::Source::facts ? fact_bytes : start.arguments;
        std::uint64_t bits = 0;
        if (input.offset + input.bytes <= source.size()) {
            copy_bytes(reinterpret_cast<std::uint8_t*>(&bits), &source[input.offset], input.bytes);
        }
        Row* row = &start.program->grid_bank[input.value.slot / sizeof(Row)];
        if (input.value.width == Width::wide) {
            std::fill_n(reinterpret_cast<std::uint64_t*>(row), warp_size, bits);
        } else {
            row->lanes.fill(static_cast<std::uint32_t>(bits));
        }
    }
    if (start.program->reads_arguments_by_address) {
        machine_.library.place_arguments(start.arguments);
    }
}

void GridRun::prepare(const GridStart& start) {
    events::Grid& grid = machine_.grid;
    if (machine_.thread_rows.empty() || grid.shape.block != start.shape.block) {
        number_threads(start.shape.block);
    }
    if (machine_.program != start.program || grid.shape != start.shape) {
        machine_.program = start.program;
        grid.symbol = start.kernel->symbol;
        grid.shape = start.shape;
        grid.shared_arrays = start.program->shared_arrays;
        if (const auto dynamic = start.program->dynamic_shared_array) {
            grid.shared_arrays[*dynamic].bytes = start.shape.dynamic_shared_bytes;
        }
        size_ = {};
    }
    grid.id = start.id;
    machine_.random = Random(machine_.setup.seed).fork(++machine_.serial);
    fill_grid_inputs(start);
    if (current_ == nullptr) {
        current_ = std::make_unique<Block>(machine_);
    }
    current_->run_prologue();
    position_ = back_off_ = same_fingerprints_ = 0;
    next_parallel_position_ = 1; // one block shows which regions are written
}

std::uint64_t GridRun::resident_blocks(const GridStart& start) const {
    if (start.workspace != 0) {
        return start.shape.grid.count();
    }
    const DeviceProfile& profile = machine_.setup.profile;
    const std::uint64_t by_threads =
        profile.threads_per_multiprocessor / (start.shape.warps_per_block() * warp_size);
    const auto each = std::min<std::uint64_t>(by_threads, profile.blocks_per_multiprocessor);
    return std::max<std::uint64_t>(each, 1) * std::max(profile.multiprocessors, 1U);
}

void GridRun::run(const GridStart& start) {
    prepare(start);
    events::DeviceObserver* observer = machine_.setup.observer;
    if (machine_.setup.progress != nullptr) {
        machine_.setup.progress->threads_launched += start.shape.threads();
    }
    if (observer != nullptr) {
        observer->begin_grid(machine_.grid);
    }
    try {
        run_blocks(resident_blocks(start));
    } catch (Halt& halt) {
        conclude(halt);
        throw;
    }
    if (observer != nullptr) {
        observer->end_grid(machine_.grid, true);
    }
}

void GridRun::conclude(Halt& halt) {
    current_->commit();
    for (const auto& block : waiting_) {
        if (halt.fault.kind == events::DeviceFault::Kind::interrupted &&
            halt.fault.stuck.size() < most_stuck_entries) {
            block->list_lanes(halt.fault.stuck);
        }
    }
    // Their observers are in the middle of a block.
    current_.reset();
    waiting_.clear();
    if (events::DeviceObserver* observer = machine_.setup.observer) {
        if (!halt.unsupported) {
            observer->on_fault(halt.fault);
        }
        observer->end_grid(machine_.grid, false);
    }
}

void GridRun::run_blocks(std::uint64_t most_resident) {
    const std::uint64_t blocks = machine_.grid.shape.grid.count();
    std::uint64_t ended = 0; // since those that wait last had a turn
    while (position_ < blocks || !waiting_.empty()) {
        const std::size_t waiting = waiting_.size();
        if (waiting != 0 && (position_ == blocks || waiting >= most_resident || ended >= waiting)) {
            resume_waiting_blocks();
            if (ended == 0 && waiting_.size() == waiting) {
                look_for_stall();
            }
            ended = 0;
        } else if (machine_.time_is_up()) {
            throw Halt{{.kind = events::DeviceFault::Kind::interrupted, .grid = machine_.grid.id}};
        } else if (waiting == 0 && machine_.share_of(cores_) > 1 &&
                   position_ >= next_parallel_position_ && blocks - position_ > 1 &&
                   size_.time_for(blocks - position_) >= least_parallel_time) {
            try_in_parallel();
        } else {
            run_batch_in_turn();
            ended += waiting != 0 && waiting_.size() == waiting ? 1 : 0;
        }
    }
}

// While any block waits, a batch is one block: the schedule must not depend on the clock.
void GridRun::run_batch_in_turn() {
    const bool learns_regions =
        position_ == 0 && size_.time_for(machine_.grid.shape.grid.count()) >= least_parallel_time;
    const std::uint64_t begin = position_;
    const std::uint64_t end =
        std::min(begin + (waiting_.empty() && !learns_regions ? size_.blocks() : 1),
                 machine_.grid.shape.grid.count());
    const auto started = BatchSize::Clock::now();
    bool ended = true;
    while (position_ < end && ended) {
        current_->start(order_.block_at(position_++));
        ended = current_->run();
    }
    current_->commit();
    size_.learn(position_ - begin, BatchSize::Clock::now() - started);
    if (!ended) {
        waiting_.push_back(std::move(current_));
        if (spare_.empty()) {
            current_ = std::make_unique<Block>(machine_);
        } else {
            current_ = std::move(spare_.back());
            spare_.pop_back();
        }
    }
}

void GridRun::resume_waiting_blocks() {
    spare_.push_back(std::move(current_));
    for (std::size_t left = waiting_.size(); left > 0; --left) {
        current_ = std::move(waiting_.front());
        waiting_.pop_front();
        const bool ended = current_->run();
        current_->commit();
        if (ended) {
            spare_.push_back(std::move(current_));
        } else {
            waiting_.push_back(std::move(current_));
        }
    }
    current_ = std::move(spare_.back());
    spare_.pop_back();
}

// Blocks whose registers never change can be released only from outside, and the host is held up in
// this launch. Another thread of the host gets half a second.
void GridRun::look_for_stall() {
    constexpr std::chrono::milliseconds between_looks{25};
    constexpr unsigned most_same_fingerprints = 20;
    if (BatchSize::Clock::now() < next_fingerprint_) {
        return;
    }
    std::uint64_t fingerprint = 0;
    HostPolls polls;
    for (const auto& block : waiting_) {
        fingerprint += block->fingerprint();
        polls.insert(block->host_polls().begin(), block->host_polls().end());
    }
    next_fingerprint_ = BatchSize::Clock::now() + between_looks;
    const bool is_same = std::exchange(fingerprint_, fingerprint) == fingerprint;
    same_fingerprints_ = is_same ? same_fingerprints_ + 1 : 0;
    if (same_fingerprints_ >= most_same_fingerprints && (machine_.has_company || !polls.empty())) {
        throw Halt{{.kind = events::DeviceFault::Kind::interrupted, .grid = machine_.grid.id},
                   std::nullopt,
                   "",
                   std::move(polls)};
    }
}

// Attempts that come to little are made ever more seldom.
void GridRun::try_in_parallel() {
    if (parallel_ == nullptr) {
        parallel_ = std::make_unique<ParallelRun>(machine_, cores_);
    }
    const std::uint64_t before = position_;
    position_ = parallel_->run_from(position_, size_);
    const bool paid = position_ - before > size_.blocks() * cores_ * 8;
    back_off_ = paid || back_off_ == 0 ? size_.blocks() : back_off_ * 4;
    next_parallel_position_ = position_ + back_off_;
}

} // namespace warpglass::sim

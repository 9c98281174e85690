#include "app/gui/grid/launch_picture.h"

#include "app/gui/common/text.h"

#include <algorithm>
#include <set>

namespace warpglass::gui {
namespace {

// Calls `visit(state, lanes)`, with each lane that ran under its one most telling state.
template <typename Visit>
void split_lanes(const WarpSummary& warp, const Disclosure& disclosure, Visit visit) {
    const auto told = [&](FindingKind kind) { return disclosure.tells(kind) ? all_lanes : 0; };
    const std::array<std::pair<ThreadState, LaneMask>, 8> ranked{{
        {ThreadState::out_of_bounds, warp.out_of_bounds & told(FindingKind::out_of_bounds)},
        {ThreadState::raced, warp.raced & told(FindingKind::race)},
        {ThreadState::refused, warp.refused & told(FindingKind::child_launch_failed)},
        {ThreadState::read_unwritten, warp.read_unwritten & told(FindingKind::uninitialized_read)},
        {ThreadState::launched, warp.launched | warp.refused},
        {ThreadState::wrote, warp.wrote},
        {ThreadState::read, warp.read},
        {ThreadState::idle, warp.ran},
    }};
    LaneMask left = all_lanes;
    for (const auto& [state, lanes] : ranked) {
        if ((lanes & left) != 0) {
            visit(state, lanes & left);
            left &= ~lanes;
        }
    }
}

auto first_run_reaching(const Trace& trace, std::uint64_t warp) {
    return std::ranges::partition_point(
        trace.runs, [&](const WarpRun& run) { return run.first + run.count <= warp; });
}

ThreadState missing_state(const Launch& launch) {
    return launch.started && !launch.trace.summarised ? ThreadState::unseen : ThreadState::not_run;
}

bool holds(Dim3 outer, Dim3 inner) {
    return outer.x >= inner.x && outer.y >= inner.y && outer.z >= inner.z;
}

bool has_position(Dim3 extent, Dim3 position) {
    return holds(extent, {position.x + 1, position.y + 1, position.z + 1});
}

// A refused launch can ask for anything, such as a negative count.
bool is_drawable(const LaunchShape& shape) {
    const auto volume = [](Dim3 extent) {
        return static_cast<double>(extent.x) * extent.y * extent.z;
    };
    constexpr double most_rows = 1 << 20;
    return volume(shape.grid) * volume(shape.block) >= 1 && volume(shape.block) < 0x1p31 &&
           volume(shape.grid) * volume(shape.block) < 0x1p62 &&
           static_cast<double>(shape.grid.y) * shape.grid.z <= most_rows;
}

bool has_wrong_output(const Recording& recording) {
    return std::ranges::any_of(recording.outputs,
                               [](const Output& output) { return !output.wrong_indices.empty(); });
}

// The solution's launch of the same kernel, after as many earlier ones.
const SolutionLaunch* counterpart_of(const Recording& recording, LaunchId id) {
    const std::string& kernel = recording.launches[id].kernel;
    auto earlier = std::count_if(
        recording.launches.begin(), recording.launches.begin() + id,
        [&](const Launch& launch) { return !launch.parent && launch.kernel == kernel; });
    for (const SolutionLaunch& candidate : recording.solution_launches) {
        if (candidate.kernel == kernel && earlier-- == 0) {
            return &candidate;
        }
    }
    return nullptr;
}

LaunchShape shape_to_draw(const Recording& recording, LaunchId id) {
    const Launch& launch = recording.launches[id];
    if (launch.started && !launch.parent && has_wrong_output(recording)) {
        const SolutionLaunch* meant = counterpart_of(recording, id);
        if (meant != nullptr && holds(meant->shape.grid, launch.shape.grid) &&
            holds(meant->shape.block, launch.shape.block)) {
            return meant->shape;
        }
    }
    return launch.shape;
}

} // namespace

ThreadState shown_state(const Launch& launch, ThreadId thread, const Disclosure& disclosure) {
    ThreadState found = missing_state(launch);
    const std::uint64_t warp = launch.shape.warp_number(thread);
    const auto run = first_run_reaching(launch.trace, warp);
    if (run != launch.trace.runs.end() && run->first <= warp) {
        split_lanes(run->summary, disclosure, [&](ThreadState state, LaneMask lanes) {
            if ((lanes >> thread.lane() & 1U) != 0) {
                found = state;
            }
        });
    }
    return found;
}

LaunchPicture::LaunchPicture(const Inspection& inspection)
    : recording_(inspection.shared()), launch_(inspection.launch()), id_(inspection.launch_id()),
      disclosure_(inspection.disclosure()) {
    if (launch_ != nullptr) {
        shape_ = shape_to_draw(*recording_, id_);
    } else if (recording_ && !recording_->solution_launches.empty()) {
        shape_ = recording_->solution_launches.front().shape;
    } else {
        return;
    }
    blank_ = !is_drawable(shape_);
}

std::optional<ThreadId> LaunchPicture::own_thread(ThreadId thread) const {
    if (launch_ == nullptr) {
        return std::nullopt;
    }
    const LaunchShape& own = launch_->shape;
    const Dim3 block = shape_.grid.position_of(thread.block);
    const Dim3 index = shape_.block.position_of(thread.thread);
    if (!has_position(own.grid, block) || !has_position(own.block, index)) {
        return std::nullopt;
    }
    return ThreadId{own.grid.linear_of(block),
                    static_cast<std::uint32_t>(own.block.linear_of(index))};
}

ThreadId LaunchPicture::drawn_thread(ThreadId own) const {
    const LaunchShape& shape = launch_->shape;
    return {
        shape_.grid.linear_of(shape.grid.position_of(own.block)),
        static_cast<std::uint32_t>(shape_.block.linear_of(shape.block.position_of(own.thread)))};
}

ThreadState LaunchPicture::state(ThreadId thread) const {
    const std::optional<ThreadId> own = own_thread(thread);
    return own ? shown_state(*launch_, *own, disclosure_) : ThreadState::not_run;
}

StateCounts LaunchPicture::counts(const std::vector<BlockSpan>& spans) const {
    StateCounts counts{};
    for (const BlockSpan span : spans) {
        counts[0] += span.count * shape_.block.count();
        if (launch_ == nullptr) {
            continue;
        }
        if (launch_->shape.grid == shape_.grid) {
            count_own(span, counts);
            continue;
        }
        // The launch's own rows are shorter, so take the span a row at a time.
        for (std::uint64_t block = span.first; block < span.first + span.count;) {
            const std::uint64_t x = block % shape_.grid.x;
            const std::uint64_t count =
                std::min(span.first + span.count - block, shape_.grid.x - x);
            if (const std::optional<ThreadId> own = own_thread({block, 0})) {
                count_own({own->block, std::min(count, launch_->shape.grid.x - x)}, counts);
            }
            block += count;
        }
    }
    return counts;
}

// Moves the launch's own threads from `not_run` to their states.
void LaunchPicture::count_own(BlockSpan own, StateCounts& counts) const {
    const auto missing = static_cast<std::size_t>(missing_state(*launch_));
    const std::uint64_t threads = own.count * launch_->shape.block.count();
    counts[0] -= threads;
    counts[missing] += threads;
    const std::uint64_t first = own.first * launch_->shape.warps_per_block();
    const std::uint64_t end = first + own.count * launch_->shape.warps_per_block();
    const Trace& trace = launch_->trace;
    for (auto run = first_run_reaching(trace, first); run != trace.runs.end() && run->first < end;
         ++run) {
        const std::uint64_t warps =
            std::min(end, run->first + run->count) - std::max(first, run->first);
        split_lanes(run->summary, disclosure_, [&](ThreadState state, LaneMask lanes) {
            const std::uint64_t moved = std::min(warps * std::popcount(lanes), counts[missing]);
            counts[static_cast<std::size_t>(state)] += moved;
            counts[missing] -= moved;
        });
    }
}

Dim3 LaunchPicture::global_index(ThreadId thread) const {
    const std::optional<ThreadId> own = own_thread(thread);
    return own ? launch_->shape.global_index(*own) : shape_.global_index(thread);
}

int LaunchPicture::global_rank() const {
    return std::max(shape_.grid.rank(), shape_.block.rank());
}

std::optional<unsigned> LaunchPicture::sm(std::uint64_t block) const {
    const std::optional<ThreadId> own = own_thread({block, 0});
    return own ? sm_of(*launch_, own->block) : std::nullopt;
}

void LaunchPicture::fetch_targets(const std::vector<ThreadId>& threads) const {
    std::set<std::uint64_t> wanted;
    for (const ThreadId thread : threads) {
        const std::optional<ThreadId> own = own_thread(thread);
        if (own && !targets_.contains(launch_->shape.warp_number(*own))) {
            wanted.insert(launch_->shape.warp_number(*own));
        }
    }
    for (auto warp = wanted.begin(); warp != wanted.end();) {
        const std::uint64_t first = *warp;
        std::uint64_t count = 0;
        for (; warp != wanted.end() && *warp == first + count; ++warp) {
            ++count;
        }
        fetch_warps(first, count);
    }
}

void LaunchPicture::fetch_warps(std::uint64_t first, std::uint64_t count) const {
    const std::vector<Access> accesses = accesses_of_warps(*recording_, id_, first, count);
    std::map<ThreadId, const Access*> chosen;
    for (const Access& access : accesses) {
        const Access*& best = chosen[access.thread];
        if (best == nullptr || access.kind != AccessKind::read) {
            best = &access;
        }
    }
    for (std::uint64_t warp = first; warp < first + count; ++warp) {
        targets_[warp] = {};
    }
    for (const auto& [thread, access] : chosen) {
        const QString place = qt_text(place_text(*recording_, *access));
        const qsizetype bracket = place.lastIndexOf('[');
        targets_[launch_->shape.warp_number(thread)][thread.lane()] =
            bracket < 0 ? QString() : place.mid(bracket);
    }
}

QString LaunchPicture::target(ThreadId thread) const {
    const std::optional<ThreadId> own = own_thread(thread);
    if (!own) {
        return {};
    }
    fetch_targets({thread});
    return targets_[launch_->shape.warp_number(*own)][own->lane()];
}

QString LaunchPicture::description(ThreadId thread) const {
    const QString what = own_thread(thread) ? state_name(state(thread)) + ' ' + target(thread)
                                            : tr("not run: only the solution starts it");
    return tr("%1\nglobal index %2, warp %3, lane %4\n%5")
        .arg(thread_name(shape_, thread),
             qt_text(position_text(global_index(thread), global_rank())),
             QString::number(thread.warp()), QString::number(thread.lane()), what.trimmed());
}

} // namespace warpglass::gui

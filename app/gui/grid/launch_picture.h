// What the grid draws of one launch: its threads, widened by those that only the solution starts,
// and with the states that tell the cause held back until the learner asks.
#pragma once

#include "app/gui/grid/grid_layout.h"
#include "app/gui/grid/thread_states.h"
#include "app/gui/state/inspection.h"

#include <QCoreApplication>

#include <map>
#include <memory>

namespace warpglass::gui {

// A ThreadId here counts in shape(), unless it is said to be the launch's own.
class LaunchPicture {
    Q_DECLARE_TR_FUNCTIONS(LaunchPicture)

public:
    LaunchPicture() = default;
    explicit LaunchPicture(const Inspection& inspection);

    // True with no launch, or a shape that is empty or beyond counting.
    [[nodiscard]] bool blank() const { return blank_; }
    [[nodiscard]] const LaunchShape& shape() const { return shape_; }

    // None for a thread that only the solution starts.
    [[nodiscard]] std::optional<ThreadId> own_thread(ThreadId thread) const;
    [[nodiscard]] ThreadId drawn_thread(ThreadId own) const;

    [[nodiscard]] ThreadState state(ThreadId thread) const;
    [[nodiscard]] StateCounts counts(const std::vector<BlockSpan>& spans) const;
    [[nodiscard]] Dim3 global_index(ThreadId thread) const;
    [[nodiscard]] int global_rank() const;
    [[nodiscard]] std::optional<unsigned> sm(std::uint64_t block) const;

    // The element that a thread last wrote, or else first read: "[3]". Empty if it touched none.
    // The first question about a warp scans the trace, so fetch all that are in view together.
    void fetch_targets(const std::vector<ThreadId>& threads) const;
    [[nodiscard]] QString target(ThreadId thread) const;

    [[nodiscard]] QString description(ThreadId thread) const;

private:
    void count_own(BlockSpan own, StateCounts& counts) const;
    void fetch_warps(std::uint64_t first, std::uint64_t count) const;

    std::shared_ptr<const Recording> recording_;
    const Launch* launch_ = nullptr;
    LaunchId id_ = 0;
    Disclosure disclosure_;
    bool blank_ = true;
    LaunchShape shape_;
    mutable std::map<std::uint64_t, std::array<QString, warp_size>> targets_;
};

// As state_of, but one that tells the cause gives way to the next until it may be told.
[[nodiscard]] ThreadState shown_state(const Launch& launch, ThreadId thread,
                                      const Disclosure& disclosure);

} // namespace warpglass::gui

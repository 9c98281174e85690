// The summaries of one grid's warps, gathered in any order and kept as runs.
#pragma once

#include "core/recording/trace.h"

#include <unordered_map>
#include <vector>

namespace warpglass::checks::device {

// Lengthens the last run if `run` carries it on.
inline void append_run(std::vector<WarpRun>& runs, const WarpRun& run) {
    if (!runs.empty() && runs.back().first + runs.back().count == run.first &&
        runs.back().summary == run.summary) {
        runs.back().count += run.count;
    } else {
        runs.push_back(run);
    }
}

class WarpRuns {
public:
    explicit WarpRuns(std::size_t most_runs = 0) : most_runs_(most_runs) {}

    // Each warp is in one such run at most.
    void add(const WarpRun& run);
    // Adds to what is known of a warp, before or after its run.
    void mark(std::uint64_t warp, const WarpSummary& summary);
    void move_to(Trace& trace);

private:
    void tidy();

    std::size_t most_runs_;
    bool dropped_ = false;
    bool dropped_marks_ = false;
    std::vector<WarpRun> runs_;
    std::unordered_map<std::uint64_t, WarpSummary> marks_;
};

} // namespace warpglass::checks::device

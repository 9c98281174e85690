#include "core/checks/device/recorder/warp_runs.h"

#include <algorithm>

namespace warpglass::checks::device {
namespace {

WarpSummary joined_summary(const WarpSummary& first, const WarpSummary& second) {
    return {first.ran | second.ran,
            first.read | second.read,
            first.wrote | second.wrote,
            first.launched | second.launched,
            first.refused | second.refused,
            first.raced | second.raced,
            first.out_of_bounds | second.out_of_bounds,
            first.read_unwritten | second.read_unwritten};
}

} // namespace

void WarpRuns::add(const WarpRun& run) {
    if (dropped_) {
        return;
    }
    append_run(runs_, run);
    if (runs_.size() > 2 * most_runs_) {
        tidy();
        dropped_ = runs_.size() > most_runs_;
    }
}

void WarpRuns::mark(std::uint64_t warp, const WarpSummary& summary) {
    if (marks_.size() < 2 * most_runs_ || marks_.contains(warp)) {
        WarpSummary& known = marks_[warp];
        known = joined_summary(known, summary);
    } else {
        dropped_marks_ = true;
    }
}

void WarpRuns::move_to(Trace& trace) {
    tidy();
    std::vector<std::pair<std::uint64_t, WarpSummary>> marks(marks_.begin(), marks_.end());
    std::ranges::sort(marks, {}, [](const auto& mark) { return mark.first; });
    auto mark = marks.begin();
    for (WarpRun run : runs_) {
        for (; mark != marks.end() && mark->first < run.first + run.count; ++mark) {
            const auto& [warp, summary] = *mark;
            if (warp < run.first) {
                append_run(trace.runs, {warp, 1, summary});
                continue;
            }
            if (warp > run.first) {
                append_run(trace.runs, {run.first, warp - run.first, run.summary});
            }
            append_run(trace.runs, {warp, 1, joined_summary(run.summary, summary)});
            run.count -= warp + 1 - run.first;
            run.first = warp + 1;
        }
        if (run.count != 0) {
            append_run(trace.runs, run);
        }
    }
    for (; mark != marks.end(); ++mark) {
        append_run(trace.runs, {mark->first, 1, mark->second});
    }
    trace.summarised = !dropped_ && !dropped_marks_;
}

void WarpRuns::tidy() {
    if (std::ranges::is_sorted(runs_, {}, &WarpRun::first)) {
        return;
    }
    std::ranges::sort(runs_, {}, &WarpRun::first);
    std::vector<WarpRun> merged;
    for (const WarpRun& run : runs_) {
        append_run(merged, run);
    }
    runs_ = std::move(merged);
}

} // namespace warpglass::checks::device

#include "core/run/edits.h"

#include "core/explain/explain.h"

#include <algorithm>

namespace warpglass::run {
namespace {

// Each is a compile and a run.
constexpr unsigned most_trials = 4;

// An edit moves lines, so findings are compared by their number.
std::ptrdiff_t alarms_of_kind(const Recording& recording, FindingKind kind) {
    return std::ranges::count_if(recording.findings, [&](const Finding& finding) {
        return finding.kind == kind && finding.severity != Severity::note;
    });
}

std::size_t wrong_values(const Recording& recording) {
    std::size_t wrong = 0;
    for (const Output& output : recording.outputs) {
        wrong += output.wrong_indices.size();
    }
    return wrong;
}

} // namespace

bool is_mended(const Recording& before, const Finding& finding, const Recording& after) {
    if (after.stopped) {
        return false;
    }
    // Nothing is known about what a program that did not compile will do.
    if (before.status == Status::compile_error) {
        const auto is_alike = [&](const Finding& other) {
            return other.kind == finding.kind && other.variant == finding.variant;
        };
        return std::ranges::count_if(after.findings, is_alike) <
               std::ranges::count_if(before.findings, is_alike);
    }
    const bool brings_alarm = std::ranges::any_of(after.findings, [&](const Finding& other) {
        return alarms_of_kind(after, other.kind) > alarms_of_kind(before, other.kind);
    });
    return (after.status == Status::finished || after.status == before.status) && !brings_alarm &&
           alarms_of_kind(after, finding.kind) < alarms_of_kind(before, finding.kind) &&
           wrong_values(after) <= wrong_values(before);
}

void try_edits(Recording& recording, const Request& request,
               const std::function<Recording(const Request&)>& rerun) {
    unsigned trials = 0;
    for (Finding& finding : recording.findings) {
        if (finding.follows_from || finding.severity == Severity::note) {
            continue;
        }
        for (const OfferedEdit& candidate : explain::candidate_edits(recording, finding)) {
            if (trials++ >= most_trials) {
                return;
            }
            Request trial = request;
            trial.solution.reset();
            trial.keep_warm = false;
            trial.writes_files = false;
            apply_edits(trial.program.files, candidate.edits);
            if (is_mended(recording, finding, rerun(trial))) {
                finding.edit = candidate;
                break;
            }
        }
    }
}

} // namespace warpglass::run

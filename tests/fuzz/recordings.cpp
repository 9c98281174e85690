// A recording's file, a journal, and all that reads what they hold.
#include "app/cli/report/costs_text.h"
#include "app/cli/report/json.h"
#include "app/cli/report/text.h"
#include "core/experiment/comparison.h"
#include "core/explain/explain.h"
#include "core/export/html_page.h"
#include "core/inspect/contents.h"
#include "core/inspect/faults.h"
#include "core/inspect/history.h"
#include "core/inspect/stepping.h"
#include "core/inspect/thread_path.h"
#include "core/picture/launch_tree.h"
#include "core/picture/line_counts.h"
#include "core/picture/row_guess.h"
#include "core/picture/thread_classes.h"
#include "core/picture/warp_access.h"
#include "core/recording/named.h"
#include "core/recording/queries.h"
#include "core/recording/wire.h"
#include "core/run/journal_reader.h"
#include "tests/fuzz/odd_recordings.h"

#include <tuple>

namespace warpglass::fuzz {
namespace {

// A run may be of any size, and only its first parts are looked at.
constexpr std::size_t most_parts = 3;

void tell(const Recording& recording) {
    std::ignore = report::run_json(recording);
    std::ignore = report::run_text(recording, {});
    std::ignore = report::costs_text(recording, {});
    std::ignore = exporting::html_page(recording);
    std::ignore = experiment::compare_runs(recording, sample_recordings().front(),
                                           [](FindingKind) { return true; });
}

void look_at_launch(const inspect::Timeline& timeline, const inspect::Clauses& clauses,
                    LaunchId id) {
    const Recording& recording = timeline.recording();
    const Launch& launch = recording.launches[id];
    std::ignore = picture::state_tally(launch, {});
    std::ignore = picture::AccessClasses(launch);
    std::ignore = picture::BranchClasses(launch);
    std::ignore = picture::line_counts(launch, picture::LineMeasure::threads);
    std::ignore = picture::pending_pool(recording, picture::LaunchTree(recording), id);
    std::ignore = explain::occupancy_text(recording, launch);
    if (!launch.trace.records.empty()) {
        const WarpRecord& record = launch.trace.records.back();
        std::ignore = picture::warp_access(recording, launch.trace, record);
        const ThreadId thread = thread_of(launch.shape, record.warp, 0);
        const inspect::ThreadPath path = inspect::path_of(timeline, clauses, id, thread);
        for (std::size_t row = 0; row < path.rows.size();
             row += path.rows.size() / most_parts + 1) {
            std::ignore = inspect::variables_after(recording, path, row);
        }
    }
}

void step_through(const inspect::Timeline& timeline) {
    using inspect::Stride;
    std::ignore = inspect::first_fault(timeline, [](const Finding&) { return true; });
    std::optional<inspect::Moment> moment = inspect::first_moment(timeline);
    for (int step = 0; moment && step < 24; ++step) {
        std::ignore = timeline.line_at(*moment);
        std::ignore = inspect::step_back(timeline, moment, Stride::line);
        if (moment->launch) {
            std::ignore = timeline.lanes_at(*moment, *moment->launch, 0);
        }
        if (const std::size_t buffers = timeline.recording().buffers.size(); buffers != 0) {
            std::ignore = inspect::contents_at(timeline, moment, step % buffers);
        }
        moment = inspect::step_forward(timeline, moment, static_cast<Stride>(step % 4));
    }
}

void look_at(const Recording& recording) {
    tell(recording);
    const inspect::Timeline timeline(recording);
    const inspect::Clauses clauses(recording.sources);
    for (LaunchId id = 0; id < std::min(recording.launches.size(), most_parts); ++id) {
        look_at_launch(timeline, clauses, id);
    }
    inspect::History history(timeline);
    for (BufferId id = 0; id < std::min(recording.buffers.size(), most_parts); ++id) {
        const inspect::Element first{id, 0, recording.buffers[id].element.size};
        std::ignore = picture::guess_rows(recording, id);
        std::ignore = history.trail_to_flaw(history.of(first, std::nullopt));
        std::ignore = history.omission_of(first);
    }
    step_through(timeline);
}

void read_recording(const std::string& bytes) {
    const auto recording = named::decode<Recording>(bytes);
    validate(recording);
    std::ignore = parse_recording(recording_bytes(recording));
    look_at(recording);
}

void read_journal_of_program(const std::string& bytes) {
    std::string_view rest = bytes;
    run::Journalled told = run::read_journal([&](std::span<char> piece) {
        const std::size_t copied = rest.copy(piece.data(), piece.size());
        rest.remove_prefix(copied);
        return copied == piece.size();
    });
    Recording recording{.sources = sample_recordings().front().sources};
    told.keep_what_fits(recording.sources.size());
    recording.calls = std::move(told.calls);
    recording.buffers = std::move(told.buffers);
    recording.launches = std::move(told.launches);
    recording.findings = std::move(told.findings);
    explain::explain(recording);
    try {
        validate(recording);
    } catch (const InputError& error) {
        throw std::logic_error(std::string("a run could not be replayed: ") + error.what());
    }
    look_at(recording);
}

std::string journal_of(Recording recording) {
    std::string journal;
    const auto add = [&](probe::Entry entry, std::size_t index, const std::string& value) {
        probe::EntryHead head;
        std::memset(static_cast<void*>(&head), 0, sizeof head); // its padding too
        std::tie(head.entry, head.index, head.bytes) = std::tuple(entry, index, value.size());
        journal += wire::encode(head) + value;
    };
    const auto add_each = [&](probe::Entry entry, const auto& parts) {
        for (std::size_t index = 0; index < parts.size(); ++index) {
            add(entry, index, wire::encode(parts[index]));
        }
    };
    add_each(probe::Entry::buffer, recording.buffers);
    add_each(probe::Entry::launch, recording.launches);
    add_each(probe::Entry::call, recording.calls);
    for (Finding& finding : recording.findings) { // as a check tells it
        finding = {finding.kind,  finding.severity, finding.line, finding.count,  finding.variant,
                   finding.facts, finding.related,  finding.call, finding.launch, finding.buffer};
    }
    add(probe::Entry::findings, 0, wire::encode(recording.findings));
    add(probe::Entry::contents, 0, "bytes");
    add(probe::Entry::ending, 0, wire::encode(probe::Ending{}));
    return journal;
}

} // namespace

Target recording_target() {
    Target target{read_recording};
    for (const Recording& recording : sample_recordings()) {
        target.seeds.push_back(named::encode(recording));
    }
    return target;
}

Target views_target() {
    Target target{[](const std::string& recipe) { look_at(odd_recording(recipe)); }};
    for (unsigned seed = 0; seed < 20; ++seed) {
        target.seeds.push_back(random_recipe(seed));
    }
    return target;
}

Target journal_target() {
    return {read_journal_of_program,
            {journal_of(sample_recordings().front()), journal_of(sample_recordings().back())}};
}

} // namespace warpglass::fuzz

#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/cli/interruption.h"
#include "app/cli/report/json.h"
#include "app/cli/report/text.h"
#include "app/cli/target.h"
#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/recording/file.h"

#include <fmt/core.h>

#include <array>

namespace warpglass::cli {
namespace {

// `run --json a.cu b.cu` is an easy slip, and must not cost the learner their a.cu.
void refuse_to_overwrite_input(const std::string& destination, const RunOptions& options) {
    const std::string extension = std::filesystem::path(destination).extension().string();
    bool is_input =
        source::is_translation_unit({destination, ""}) || extension == ".h" || extension == ".cuh";
    for (const std::string& target : options.choices.targets) {
        std::error_code ignored;
        is_input = is_input || std::filesystem::equivalent(destination, target, ignored);
    }
    if (is_input) {
        throw InputError("will not write over " + destination + ", which looks like an input");
    }
}

std::string progress_text(const run::Progress& progress) {
    static constexpr std::array<std::string_view, 5> stages{"Compiling", "Running", "Tracing",
                                                            "Checking", "Trying an edit"};
    const std::string_view stage = stages.at(static_cast<std::size_t>(progress.stage));
    if (progress.threads_launched == 0) {
        return fmt::format("{}…", stage);
    }
    return fmt::format("{}… {} of {} threads", stage, progress.threads_done,
                       progress.threads_launched);
}

Recording record_target(const RunOptions& options, const std::stop_token& stop) {
    auto target = resolve_target(options, stop);
    if (auto* recording = std::get_if<Recording>(&target)) {
        return std::move(*recording);
    }
    StatusLine status;
    const run::Listener listener{
        .on_progress = [&](const run::Progress& now) { status.show(progress_text(now)); }};
    return run::Runner().run(std::get<run::Request>(target), stop, listener);
}

// A file that cannot be written does not cost the report.
bool save_files(const Recording& recording, const RunOptions& options) {
    try {
        if (!options.record.empty()) {
            save_recording(recording, options.record);
        }
        if (!options.json.empty() && options.json != "-") {
            write_file(options.json, report::run_json(recording));
        }
        return true;
    } catch (const InputError& error) {
        complain(error.what());
        return false;
    }
}

} // namespace

int run_command(const RunOptions& options) {
    refuse_to_overwrite_input(options.json, options);
    refuse_to_overwrite_input(options.record, options);
    if (options.record == "-") {
        throw InputError("--record needs a file: a recording is not text");
    }
    const Interruption interruption;
    const Recording recording = record_target(options, interruption.token());
    // Files come first: a reader such as `head` may end us while we print.
    const bool saved = save_files(recording, options);
    print(options.json == "-" ? report::run_json(recording)
                              : report::run_text(recording, output_terminal()));
    return saved ? exit_status(recording) : 2;
}

} // namespace warpglass::cli

// One execution of a build under the probe. A run has several: see job.h.
#pragma once

#include "core/base/files.h"
#include "core/base/process.h"
#include "core/compile/build.h"
#include "core/confine/confine.h"
#include "core/confine/scratch.h"
#include "core/events/device_events.h"
#include "core/probe/protocol.h"
#include "core/run/journal_reader.h"
#include "core/run/runner.h"

#include <memory>
#include <mutex>
#include <optional>

namespace warpglass::run {

struct PassResult : Journalled {
    ProcessResult process;
    std::vector<WrittenFile> written_files{};
    std::vector<std::string> refused_files{};
};

// What a process is started with. Two passes that agree on it can take each other's process.
struct PassCommand {
    Command command;
    confine::Inputs inputs;
    probe::Mode mode = probe::Mode::simulated;
    bool sanitized = false;
    confine::Rights rights{}; // besides its inputs and the pass's own folder

    [[nodiscard]] std::string identity() const;
};

// Whether it may open files, or start a program that does.
[[nodiscard]] bool reaches_out(const compile::Build& build);

[[nodiscard]] PassCommand pass_command(const compile::Toolkit& toolkit, const compile::Build& build,
                                       const source::Program& program,
                                       const confine::Paths& readable, probe::Mode mode);

class MappedFile;

class Pass {
public:
    // The process starts at once, makes its context if it uses a GPU, and waits.
    explicit Pass(PassCommand command);
    ~Pass();
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;

    // The program runs from here on, but nothing limits it or takes its output before `finish`.
    void start(const probe::Settings& settings);
    // Until `finish`.
    void pause() const;
    [[nodiscard]] bool is_running() const { return process_->is_running(); }
    // Whether the simulator is to leave half of the cores to another pass. After `start`.
    void share_cores(bool shares) const;
    // The time limit counts from here. The end of `companion`, if any, counts as progress.
    [[nodiscard]] PassResult
    finish(const Limits& limits, const std::stop_token& stop, const Pass* companion,
           const std::function<void(const events::Progress&)>& on_progress);

    [[nodiscard]] const confine::Scratch& scratch() const { return scratch_; }

private:
    [[nodiscard]] events::Progress& progress() const;
    [[nodiscard]] std::optional<int> announced_exit() const;

    TemporaryFolder folder_{confine::real_path(temporary_root())};
    confine::Scratch scratch_;
    confine::Usage ours_; // of what is in the folder
    int lifeline_ = -1;
    bool is_under_way_ = false;
    bool may_linger_ = false;
    std::unique_ptr<MappedFile> progress_;
    std::optional<JournalReader> journal_;
    std::optional<Process> process_;
};

// Processes that have made their GPU context, which takes longer than most programs run.
class WaitingRoom {
public:
    // Sees that one is waiting. The longest waiting of the others makes room.
    void prepare(const PassCommand& command);
    // A new one if none is waiting.
    [[nodiscard]] std::unique_ptr<Pass> take(const PassCommand& command);
    void clear();

private:
    std::mutex mutex_;
    std::vector<std::pair<std::string, std::unique_ptr<Pass>>> waiting_;
};

} // namespace warpglass::run

// The processes of one run: which wait, which runs ahead, and which are done but linger.
#pragma once

#include "core/run/job.h"

#include <future>

namespace warpglass::run {

class Passes {
public:
    Passes(const Machine& machine, const Request& request, const std::stop_token& stop,
           const Listener& listener)
        : machine_(machine), request_(request), stop_(stop), listener_(listener) {}

    [[nodiscard]] const Machine& machine() const { return machine_; }
    [[nodiscard]] const Request& request() const { return request_; }
    [[nodiscard]] const std::stop_token& stop() const { return stop_; }

    // On a GPU, sees that a process for such a pass has its context, or is making it.
    void prepare(const compile::Build& build, probe::Mode mode) const;

    // A pass leaves cores idle while its host code runs. So this one, which a later
    // `run` of its build finishes, starts now and runs beside the others for a moment.
    void give_head_start(const compile::Build& build, const probe::Settings& settings);

    // The pass of the stage `running` is the one whose files count. Throws GpuLost.
    [[nodiscard]] PassResult run(const compile::Build& build, const probe::Settings& settings,
                                 Progress::Stage stage, const Limits& limits);

private:
    [[nodiscard]] bool is_early(const compile::Build& build) const {
        return early_ && early_build_ == build.folder;
    }
    [[nodiscard]] PassCommand command(const compile::Build& build, probe::Mode mode) const;
    [[nodiscard]] std::unique_ptr<Pass> start(const compile::Build& build,
                                              const probe::Settings& settings);

    const Machine& machine_;
    const Request& request_;
    const std::stop_token& stop_;
    const Listener& listener_;
    std::unique_ptr<Pass> early_;
    std::filesystem::path early_build_;
    std::vector<std::unique_ptr<Pass>> finished_; // see Settings::may_linger
    std::vector<std::future<void>> leaving_;
};

} // namespace warpglass::run

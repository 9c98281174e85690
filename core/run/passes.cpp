#include "core/run/passes.h"

#include <spdlog/spdlog.h>

#include <algorithm>

namespace warpglass::run {
namespace {

// After that it would only eat into the other pass's time limit.
constexpr std::chrono::duration<double> longest_head_start{0.5};

} // namespace

PassCommand Passes::command(const compile::Build& build, probe::Mode mode) const {
    PassCommand pass =
        pass_command(machine_.toolkit, build, request_.program, request_.readable, mode);
    if (machine_.gpus != nullptr) {
        pass.command.environment.insert(machine_.gpus->environment.begin(),
                                        machine_.gpus->environment.end());
    }
    return pass;
}

void Passes::prepare(const compile::Build& build, probe::Mode mode) const {
    if (machine_.gpus != nullptr && !machine_.gpus->exclusive && !stop_.stop_requested() &&
        !is_early(build)) {
        machine_.waiting_room.prepare(command(build, mode));
    }
}

void Passes::give_head_start(const compile::Build& build, const probe::Settings& settings) {
    if (!reaches_out(build)) { // its files and processes would go unwatched meanwhile
        early_ = start(build, settings);
        early_->share_cores(true);
        early_build_ = build.folder;
    }
}

std::unique_ptr<Pass> Passes::start(const compile::Build& build, const probe::Settings& settings) {
    std::unique_ptr<Pass> pass = machine_.waiting_room.take(command(build, settings.mode));
    pass->start(settings);
    return pass;
}

PassResult Passes::run(const compile::Build& build, const probe::Settings& settings,
                       Progress::Stage stage, const Limits& limits) {
    const auto report = [&](std::uint64_t done, std::uint64_t launched) {
        if (listener_.on_progress) {
            listener_.on_progress({stage, done, launched});
        }
    };
    report(0, 0);
    const auto started = std::chrono::steady_clock::now();
    const auto elapsed = [&] { return std::chrono::steady_clock::now() - started; };
    std::unique_ptr<Pass> pass = is_early(build) ? std::move(early_) : start(build, settings);
    pass->share_cores(early_ != nullptr);
    PassResult result =
        pass->finish(limits, stop_, early_.get(), [&](const events::Progress& progress) {
            if (early_ && (elapsed() > std::min(longest_head_start, limits.time / 8) ||
                           !early_->is_running())) {
                early_->pause();
                pass->share_cores(false);
            }
            report(progress.threads_done, progress.threads_launched);
        });
    if (early_) {
        early_->share_cores(false);
    }
    if (stage == Progress::Stage::running) {
        if (request_.writes_files && result.process.end != ProcessResult::End::file_limit) {
            result.written_files = pass->scratch().written_files(limits.written_bytes);
        }
        result.refused_files = pass->scratch().refused_files();
    }
    if (settings.may_linger) {
        finished_.push_back(std::move(pass));
    } else { // removing its folders can wait for the disk
        leaving_.push_back(
            std::async(std::launch::async, [gone = std::move(pass)]() mutable { gone.reset(); }));
    }
    spdlog::debug("pass in mode {} of {} took {:.1f} ms, and ended with {}",
                  static_cast<int>(settings.mode), build.folder.filename().string(),
                  std::chrono::duration<double, std::milli>(elapsed()).count(),
                  result.process.code);
    if (result.ended_by(probe::Ending::Kind::no_context)) {
        throw GpuLost(result.ending->text);
    }
    return result;
}

} // namespace warpglass::run

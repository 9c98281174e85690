#include "app/gui/state/workbench.h"

#include "app/gui/common/text.h"
#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/explain/explain.h"
#include "core/lesson/request.h"
#include "core/source/parameters.h"

namespace warpglass::gui {
namespace {

std::vector<SourceFile> without_parameter_values(std::vector<SourceFile> files) {
    std::vector<TextEdit> edits;
    for (const source::Parameter& parameter : source::find_parameters(files)) {
        edits.push_back({parameter.line.file, parameter.offset, parameter.length, ""});
    }
    apply_edits(files, std::move(edits));
    return files;
}

bool has_file(const std::vector<SourceFile>& files, const SourceFile& file) {
    return std::ranges::find(files, file) != files.end();
}

void put_file(std::vector<SourceFile>& files, const SourceFile& file) {
    const auto found = std::ranges::find(files, file.name, &SourceFile::name);
    if (found != files.end()) {
        *found = file;
    } else {
        files.push_back(file);
    }
}

} // namespace

Workbench::Workbench(Saving saving) : saving_(saving), store_(data_folder() / "work") {
    const auto wire = [this](QTimer& timer, int milliseconds, const auto& action) {
        timer.setSingleShot(true);
        timer.setInterval(milliseconds);
        connect(&timer, &QTimer::timeout, this, action);
    };
    wire(run_timer_, 30, [this] { start_run(RunControl::Manner::normal); });
    wire(save_timer_, 500, &Workbench::save_work);
    // An editor may save in several steps.
    wire(outside_timer_, 150, &Workbench::take_outside_changes);
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, [this] { outside_timer_.start(); });
    connect(&runs_, &RunControl::changed, this, &Workbench::state_changed);
    connect(&runs_, &RunControl::recorded, this, &Workbench::show_recording);
    connect(&runs_, &RunControl::failed, this, [this] { inspection_.show(nullptr); });
}

Workbench::~Workbench() {
    blockSignals(true);
    save_work();
}

std::vector<SourceFile> Workbench::solution_files() const {
    const lesson::Lesson* lesson = document_.lesson.get();
    if (lesson == nullptr || !lesson->solution) {
        return {};
    }
    try {
        return lesson::solution_files(*lesson, lesson::settings_in(*lesson, files_));
    } catch (const InputError&) {
        // The learner's value does not fit the solution's type. Running it will say so.
        return lesson->solution->files;
    }
}

const lesson::Preset* Workbench::preset() const {
    if (!document_.lesson) {
        return nullptr;
    }
    const std::vector<source::Parameter> parameters = source::find_parameters(files_);
    const auto in_force = [&](const lesson::Setting& setting) {
        const auto found = std::ranges::find(parameters, setting.name, &source::Parameter::name);
        return found == parameters.end() || found->text() == setting.value;
    };
    for (const lesson::Preset& preset : document_.lesson->presets) {
        if (preset.device == options_.device && preset.build == options_.build &&
            (!preset.engine || preset.engine == options_.engine) &&
            std::ranges::all_of(preset.settings, in_force)) {
            return &preset;
        }
    }
    return nullptr;
}

bool Workbench::stale() const {
    return editable() && !run_timer_.isActive() &&
           (files_ != requested_.files || options_ != requested_.options);
}

void Workbench::open(Document document) {
    save_work();
    document_ = std::move(document);
    files_ = document_.program.files;
    options_ = {.engine = chosen_engine_};
    expected_.clear();
    guide_.reset();
    solution_shown_ = wants_solution_ = false;
    store_problem_.clear();
    run_timer_.stop();
    runs_.reset();
    inspection_.show(nullptr);
    emit opened();

    restore_work();
    watch_files();
    emit guide_changed();
    inspection_.show(document_.replay, disclosure_of(nullptr));
    run_soon();
    save_work();
}

// The edits arrive as a change to the original, so that Undo leads back to it.
void Workbench::restore_work() {
    Work work;
    try {
        work = editable() ? store_.load(document_.key) : Work{};
    } catch (const InputError&) {
        // save_work() meets the same file next, and reports it.
        work = {};
    }
    if (document_.lesson) {
        guide_ = std::make_unique<LessonGuide>(document_.lesson, work.progress);
    }
    options_.device = work.device;
    options_.build = work.build;
    std::vector<SourceFile> files = files_;
    for (const SourceFile& file : work.files) {
        put_file(files, file);
    }
    if (document_.kind == Document::Kind::files && files != files_) {
        emit notice(tr("Your unsaved edits are back. Reset gives the files as they are on disk."));
    }
    set_files(std::move(files));
}

void Workbench::save_work() {
    save_timer_.stop();
    if (saving_ == Saving::off || document_.key.isEmpty()) {
        return;
    }
    Work work{.device = options_.device, .build = options_.build};
    std::ranges::copy_if(files_, std::back_inserter(work.files), [this](const SourceFile& file) {
        return !has_file(document_.program.files, file);
    });
    if (guide_) {
        work.progress = guide_->progress();
    }
    try {
        store_.save(document_.key, work);
        store_.save_last(document_.targets);
    } catch (const InputError& error) {
        if (std::exchange(store_problem_, qt_text(error.what())) != store_problem_) {
            emit notice(tr("%1. It is left as it is, so your work may not be kept for next time: "
                           "use Save As.")
                            .arg(store_problem_));
        }
    }
}

void Workbench::watch_files() {
    if (!watcher_.files().isEmpty()) {
        watcher_.removePaths(watcher_.files());
    }
    if (document_.kind == Document::Kind::files) {
        for (const SourceFile& file : document_.program.files) {
            watcher_.addPath(qt_path(document_.program.folder / file.name));
        }
    }
}

void Workbench::take_outside_changes() {
    if (document_.kind != Document::Kind::files) {
        return;
    }
    try {
        const source::Program before =
            std::exchange(document_.program, Document::of_files(document_.targets).program);
        std::vector<SourceFile> files = files_;
        for (const SourceFile& file : document_.program.files) {
            if (!has_file(before.files, file)) {
                put_file(files, file);
            }
        }
        if (files != files_) {
            if (files_ != before.files) {
                emit notice(
                    tr("The file was saved elsewhere. Undo brings back your unsaved edits."));
            }
            replace(std::move(files));
        }
    } catch (const InputError& error) {
        emit notice(qt_text(error.what()));
    }
    // A file that was replaced, not rewritten, has dropped out of the watch.
    watch_files();
}

void Workbench::set_files(std::vector<SourceFile> files) {
    if (files != files_) {
        files_ = std::move(files);
        save_timer_.start();
        emit files_changed();
    }
}

void Workbench::edit(std::vector<SourceFile> files) {
    set_files(std::move(files));
    if (stale() && without_parameter_values(files_) == without_parameter_values(requested_.files)) {
        run_live();
    }
    emit state_changed();
}

void Workbench::replace(std::vector<SourceFile> files) {
    set_files(std::move(files));
    run();
}

void Workbench::reset() {
    options_ = {.engine = chosen_engine_};
    std::vector<SourceFile> files = files_;
    for (const SourceFile& file : document_.program.files) {
        put_file(files, file);
    }
    replace(std::move(files));
}

void Workbench::apply(const std::vector<TextEdit>& edits) {
    std::vector<SourceFile> files = files_;
    apply_edits(files, edits);
    replace(std::move(files));
}

void Workbench::choose_preset(const lesson::Preset& preset) {
    std::vector<SourceFile> files = files_;
    lesson::apply_settings(files, preset.settings);
    options_ = {preset.engine ? preset.engine : chosen_engine_, preset.device, preset.build};
    set_files(std::move(files));
    run_soon();
}

void Workbench::set_parameter(const std::string& name, const std::string& value) {
    std::vector<SourceFile> files = files_;
    source::set_parameter(files, name, value);
    set_files(std::move(files));
    if (stale()) {
        run_live();
    }
}

void Workbench::set_options(const RunOptions& options) {
    if (options.engine != options_.engine) {
        chosen_engine_ = options.engine;
    }
    options_ = options;
    run_soon();
}

void Workbench::set_expected(std::vector<expect::Expected> expected) {
    expected_ = std::move(expected);
    run();
}

void Workbench::save() {
    for (const SourceFile& file : files_) {
        if (!has_file(document_.program.files, file)) {
            write_file(document_.program.folder / file.name, file.text);
            put_file(document_.program.files, file);
        }
    }
    save_work();
    emit state_changed();
}

void Workbench::run() {
    wants_solution_ = false;
    run_soon();
}

void Workbench::run_solution() {
    show_solution(true);
    wants_solution_ = true;
    run_soon();
}

void Workbench::stop() {
    run_timer_.stop();
    runs_.stop();
    emit state_changed();
}

// Changes that come together, such as a preset's, make one run.
void Workbench::run_soon() {
    if (editable()) {
        run_timer_.start();
        save_timer_.start();
    }
    emit state_changed();
}

void Workbench::run_live() {
    if (runs_.is_long()) {
        emit state_changed();
    } else {
        run_soon();
    }
}

void Workbench::start_run(RunControl::Manner manner) {
    requested_ = {files_, options_, wants_solution_, inspection_.revealed() && !wants_solution_};
    source::Program program = document_.program;
    program.files = files_;
    const auto make_request = [wanted = requested_, program = std::move(program),
                               lesson = document_.lesson, title = document_.title.toStdString(),
                               expected = expected_](const std::stop_token& stop) {
        run::Request request{.program = program, .title = title, .expected = expected};
        if (lesson) {
            const std::vector<lesson::Setting> settings =
                lesson::settings_in(*lesson, program.files);
            request = lesson::make_request(
                *lesson,
                wanted.solution ? lesson::solution_files(*lesson, settings) : program.files, stop);
        }
        request.engine = wanted.options.engine;
        request.device = wanted.options.device;
        request.build = wanted.options.build;
        request.try_edits = wanted.tried_edits;
        request.keep_warm = true;
        return request;
    };
    runs_.start(make_request, manner);
}

void Workbench::show_recording(const std::shared_ptr<const Recording>& recording) {
    const bool judged = recording->status == Status::finished && !recording->checks_pending;
    if (guide_ && judged && !requested_.solution) {
        const bool right = explain::verdict_of(*recording).tone == explain::Verdict::Tone::right;
        guide_->observe(*recording, right,
                        conditions_of(*document_.lesson, requested_.files,
                                      requested_.options.device, requested_.options.build));
        save_timer_.start();
        emit guide_changed();
    }
    inspection_.show(recording, disclosure_of(recording.get()), requested_.solution);
    look_for_edit();
}

// No edit is tried while it could not be shown, so a cause that is told late takes one more run.
void Workbench::look_for_edit() {
    const Recording* recording = inspection_.recording();
    const bool has_fault = recording != nullptr && !recording->stopped &&
                           !recording->findings.empty() &&
                           recording->findings.front().severity != Severity::note;
    if (has_fault && inspection_.revealed() && !requested_.tried_edits && !requested_.solution &&
        !busy() && !stale() &&
        !explain::candidate_edits(*recording, recording->findings.front()).empty()) {
        start_run(RunControl::Manner::quiet);
    }
}

Disclosure Workbench::disclosure_of(const Recording* recording) const {
    return guide_ ? guide_->disclosure_of(recording) : Disclosure{};
}

void Workbench::follow_guide() {
    save_timer_.start();
    emit guide_changed();
    inspection_.set_disclosure(disclosure_of(inspection_.recording()));
    look_for_edit();
}

void Workbench::show_solution(bool shown) {
    if (!guide_ || std::exchange(solution_shown_, shown) == shown) {
        return;
    }
    if (shown) {
        guide_->tell_everything();
        follow_guide();
    } else if (wants_solution_) {
        run();
    }
    emit state_changed();
}

void Workbench::go_to_step(std::size_t step) {
    guide_->go_to(step);
    follow_guide();
}

void Workbench::give_hint() {
    guide_->give_hint();
    follow_guide();
}

void Workbench::tell_cause() {
    guide_->tell_cause(inspection_.recording());
    follow_guide();
}

} // namespace warpglass::gui

#include "app/gui/present/lecture.h"

#include "app/gui/common/replay.h"
#include "app/gui/common/text.h"
#include "app/gui/present/viewpoint.h"
#include "app/gui/shell/cover.h"
#include "app/gui/shell/desk.h"
#include "core/base/errors.h"
#include "core/confine/consent.h"
#include "core/scenes/belongings.h"
#include "core/scenes/running.h"

#include <QFileInfo>
#include <QScopedValueRollback>

namespace warpglass::gui {

Lecture::Lecture(Shell& shell) : QObject(&shell), shell_(shell), workbench_(shell.workbench()) {
    connect(&workbench_, &Workbench::opened, this, &Lecture::leave_scene);
    connect(&workbench_, &Workbench::veil_changed, this, &Lecture::follow_veil);
    connect(&workbench_, &Workbench::files_changed, this, [this] {
        if (live() && !opening_) {
            live_edits_[scene()->run] = workbench_.files();
        }
    });
    // Later, so that every panel has heard of the new run first.
    connect(&shell.inspection(), &Inspection::changed, this, &Lecture::show_pending_viewpoint,
            Qt::QueuedConnection);
    connect(this, &Lecture::class_changed, this, &Lecture::changed);
}

const scenes::Scene* Lecture::scene() const {
    return class_ && position_ < class_->scenes.size() ? &class_->scenes[position_] : nullptr;
}

bool Lecture::live() const {
    return on_scene() && workbench_.editable();
}

void Lecture::open(const std::filesystem::path& folder) {
    class_ = scenes::load_class(folder);
    const std::vector<std::string> warnings = class_->warnings;
    position_ = 0;
    recording_path_.clear();
    live_edits_.clear();
    live_inputs_.clear();
    shell_.show_tool(scenes_tool);
    emit class_changed();
    go_to(0);
    if (!warnings.empty()) {
        emit workbench_.notice(qt_text(warnings.front()));
    }
}

void Lecture::close() {
    class_.reset();
    live_edits_.clear();
    live_inputs_.clear();
    shell_.close_tool(scenes_tool);
    workbench_.set_work_aside(false);
    if (workbench_.document().key.isEmpty()) {
        const std::optional<QStringList> before = std::exchange(document_before_, {});
        try {
            workbench_.open(Document::open(shell_.library(), before.value_or(QStringList())));
        } catch (const InputError&) {
            workbench_.open(Document::scratchpad());
        }
    }
    emit class_changed();
}

void Lecture::start_afresh() {
    workbench_.set_work_aside(true);
    live_edits_.clear();
    live_inputs_.clear();
    go_to(0);
}

void Lecture::remember_document() {
    if (!workbench_.document().key.isEmpty()) {
        document_before_ = workbench_.document().targets;
    }
}

void Lecture::go_to(std::size_t position) {
    show_scene(position, Outcome::as_the_scene_says);
}

void Lecture::next() {
    const LessonGuide* guide = workbench_.guide();
    if (workbench_.veiled() && !(on_scene() && !live() && !scene()->points.empty())) {
        workbench_.set_veiled(false);
    } else if (on_scene()) {
        go_to(position_ + 1);
    } else if (guide != nullptr && guide->progress().step + 1 < guide->lesson().steps.size()) {
        workbench_.go_to_step(guide->progress().step + 1);
    }
}

// One press too many is undone by one press back.
void Lecture::previous() {
    const LessonGuide* guide = workbench_.guide();
    if (!on_scene()) {
        if (guide != nullptr && guide->progress().step > 0) {
            workbench_.go_to_step(guide->progress().step - 1);
        }
    } else if (!workbench_.veiled() && !scene()->question.empty()) {
        go_to(position_);
    } else if (position_ > 0) {
        show_scene(position_ - 1, Outcome::shown);
    }
}

void Lecture::show_scene(std::size_t position, Outcome outcome) {
    if (!class_ || position >= class_->scenes.size()) {
        return;
    }
    position_ = position;
    const scenes::Scene& shown = class_->scenes[position];
    QString problem;
    try {
        load_recording_of(class_->run_of(shown));
    } catch (const InputError& error) {
        problem = message_text(error.what());
    }
    open_scene(recording_ == nullptr,
               !shown.points.empty() || (!shown.question.empty() && outcome != Outcome::shown));
    if (!problem.isEmpty()) {
        emit workbench_.notice(tr("%1. The scene runs live instead.").arg(problem));
    }
}

void Lecture::load_recording_of(const scenes::Run& run) {
    const std::filesystem::path path = class_ ? class_->recording_path(run) : "";
    if (path != recording_path_) {
        recording_.reset();
        recording_path_.clear();
        if (QFileInfo::exists(qt_path(path))) {
            recording_ = std::make_shared<const Recording>(load_replay(path));
            recording_path_ = path;
        }
    }
}

Document Lecture::replay_document() const {
    Document document{.kind = Document::Kind::replay, .replay = recording_};
    document.program.files = recording_->sources;
    return document;
}

Document Lecture::live_document() {
    const scenes::Run& run = open_class()->run_of(*scene());
    Document document;
    try {
        if (std::optional<lesson::Lesson> lesson = scenes::lesson_of(run, shell_.library())) {
            document = Document::of_lesson(std::move(*lesson));
        }
    } catch (const InputError&) {
        // Its code can do without the lesson's expected values.
        if (!recording_ && run.files.empty()) {
            throw;
        }
    }
    document.key.clear();
    document.origin = confine::origin_of(open_class()->folder);
    std::unique_ptr<TemporaryFolder>& inputs = live_inputs_[run.id];
    if (!inputs) {
        inputs = scenes::copy_of_inputs(*open_class(), run);
    }
    if (inputs) {
        document.program.folder = inputs->path();
    }
    document.program.files =
        recording_ ? recording_->sources : scenes::files_of(run, document.lesson.get());
    return document;
}

void Lecture::open_scene(bool live, bool veiled) {
    const QScopedValueRollback opening(opening_, true);
    const scenes::Run& run = open_class()->run_of(*scene());
    Document document{.kind = Document::Kind::replay};
    std::vector<expect::Expected> expected;
    QString problem;
    try {
        if (live) {
            expected = scenes::expected_of(*open_class(), run);
        }
        document = live ? live_document() : replay_document();
    } catch (const InputError& error) {
        problem = tr("This scene cannot be shown: %1.").arg(message_text(error.what()));
    }
    remember_document();
    document.title = qt_text(open_class()->title);
    show_only_tools(shell_, {});
    // Veiled meanwhile, so that no view sees more of the run than the scene shows.
    workbench_.set_veiled(true);
    workbench_.open(std::move(document));
    on_scene_ = predicting_ = viewpoint_pending_ = true;
    if (workbench_.editable()) {
        workbench_.set_options({workbench_.options().engine, run.device, run.build, run.seed});
        workbench_.set_expected(std::move(expected));
        if (const auto edits = live_edits_.find(run.id); edits != live_edits_.end()) {
            workbench_.replace(edits->second);
        }
    }
    if (workbench_.guide() != nullptr && scene()->viewpoint.cause) {
        workbench_.tell_cause();
    }
    show_cover();
    scroll_code_to(shell_, scene()->viewpoint.line);
    workbench_.set_veiled(veiled);
    if (!problem.isEmpty()) {
        emit workbench_.notice(problem);
    }
    emit changed();
}

void Lecture::show_cover() {
    Cover& cover = shell_.desk().cover();
    if (!on_scene()) {
        cover.ask({}, {});
    } else if (scene()->points.empty()) {
        cover.ask(scene()->question, scene()->choices);
    } else {
        cover.tell(scene()->points);
    }
}

void Lecture::follow_veil() {
    if (!workbench_.veiled()) {
        predicting_ = false;
        if (on_scene() && !live()) {
            shell_.inspection().set_disclosure({.revealed = scene()->viewpoint.cause});
            viewpoint_pending_ = true;
        }
        show_pending_viewpoint();
    }
    emit changed();
}

void Lecture::show_pending_viewpoint() {
    if (on_scene() && shell_.inspection().recording() != nullptr &&
        std::exchange(viewpoint_pending_, false)) {
        show_viewpoint(shell_, scene()->viewpoint);
    }
}

void Lecture::leave_scene() {
    on_scene_ = viewpoint_pending_ = false;
    if (!opening_) {
        if (predicting_) {
            workbench_.set_veiled(false);
        }
        show_cover();
        emit changed();
    }
}

void Lecture::toggle_prediction() {
    predicting_ = !workbench_.veiled();
    if (predicting_ && (live() || !on_scene())) {
        shell_.desk().cover().ask({}, {});
    }
    workbench_.set_veiled(predicting_);
}

void Lecture::toggle_cause() {
    Inspection& inspection = shell_.inspection();
    if (inspection.recording() == nullptr) {
        return;
    }
    if (workbench_.guide() != nullptr && !inspection.revealed()) {
        workbench_.tell_cause();
    } else {
        inspection.set_disclosure({.revealed = !inspection.revealed()});
    }
}

void Lecture::toggle_live() {
    if (!on_scene()) {
        go_to(position_);
    } else if (!live()) {
        open_scene(true, workbench_.veiled() && scene()->points.empty());
        workbench_.run();
    } else if (recording_) {
        open_scene(false, workbench_.veiled() || !scene()->points.empty());
    }
}

} // namespace warpglass::gui

#include "app/gui/authoring/lesson_preview.h"

#include "app/gui/common/text.h"
#include "app/gui/theme/theme.h"
#include "core/base/errors.h"
#include "core/check/plan.h"
#include "core/explain/explain.h"
#include "core/lesson/request.h"
#include "core/lesson/steps.h"

namespace warpglass::gui {
namespace {

QString listed_html(const QString& heading, const QStringList& items) {
    return items.isEmpty()
               ? QString()
               : "<p><b>" + heading.toHtmlEscaped() + "</b><br>" + items.join("<br>") + "</p>";
}

QStringList cases_html(const lesson::Lesson& lesson) {
    QStringList cases;
    try {
        for (const check::Case& one : check::Plan(lesson).cases()) {
            cases << qt_text(check::case_text(one)).toHtmlEscaped();
        }
    } catch (const InputError& error) {
        cases << colored_html(prose_html(error.what()), theme().wrong);
    }
    return cases;
}

} // namespace

LessonPreview::LessonPreview(LessonFiles& files, std::optional<Engine> engine)
    : files_(files), engine_(engine), caption_(make_label("caption")),
      step_(new LessonPage("preview_step", tr("Preview of the step"))),
      facts_(new Page("preview_facts", tr("Preview"))), pages_(new QStackedWidget) {
    caption_->setObjectName("preview_caption");
    facts_->setFont(text_font(14));
    pages_->addWidget(step_);
    pages_->addWidget(facts_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(caption_);
    column->addWidget(pages_, 1);

    // Queued, since the tabs change one by one when files come or go.
    connect(&files, &QTabWidget::currentChanged, this, &LessonPreview::refresh,
            Qt::QueuedConnection);
    connect(&files, &SourceTabs::typed, this, &LessonPreview::refresh, Qt::QueuedConnection);
    connect(&runs_, &RunControl::recorded, this,
            [this](const std::shared_ptr<const Recording>& recording) {
                run_ = recording;
                show_run(*run_);
            });
    connect(&runs_, &RunControl::failed, this, [this] {
        show_html(tr("It could not be run"), runs_.failure()->message.toHtmlEscaped());
    });
    on_theme_change(this, [this] {
        if (run_) {
            show_run(*run_);
        } else {
            refresh();
        }
    });
}

void LessonPreview::set_lesson(std::shared_ptr<const lesson::Lesson> lesson) {
    lesson_ = std::move(lesson);
    running_.clear();
    if (const CodeEditor* markdown = files_.editor_of("lesson.md")) {
        connect(markdown, &QsciScintilla::cursorPositionChanged, this, &LessonPreview::refresh,
                Qt::UniqueConnection);
    }
    refresh();
}

void LessonPreview::refresh() {
    const std::string name = files_.current_name();
    if (name == running_) {
        return;
    }
    running_.clear();
    runs_.reset();
    run_.reset();
    if (name == "lesson.md") {
        show_step(*files_.editor_of(name));
    } else if (!lesson_) {
        show_html(tr("Preview"),
                  tr("It comes back once the problem below is mended.").toHtmlEscaped());
    } else if (name == "start.cu" || name == "solution.cu") {
        running_ = name;
        run_program(name == "solution.cu");
    } else {
        show_html(tr("Preview of the lesson"), manifest_html());
    }
}

void LessonPreview::show_html(const QString& caption, const QString& html) {
    caption_->setText(caption);
    facts_->refresh_html(html);
    pages_->setCurrentWidget(facts_);
}

void LessonPreview::show_step(const CodeEditor& markdown) {
    int line = 0;
    int column = 0;
    markdown.getCursorPosition(&line, &column);
    try {
        std::vector<std::string> warnings; // the list of problems has them
        const std::vector<lesson::Step> steps = lesson::parse_steps(
            markdown.contents(), "lesson.md", lesson_ ? lesson_->title : "", warnings);
        const auto after = std::ranges::upper_bound(steps, static_cast<std::uint32_t>(line + 1), {},
                                                    &lesson::Step::line);
        const auto number = std::max<std::ptrdiff_t>(after - steps.begin(), 1);
        const lesson::Step& step = steps[number - 1];
        const QString caption = step.gives_away
                                    ? tr("Preview of step %1 of %2, hidden until the bug is mended")
                                    : tr("Preview of step %1 of %2");
        caption_->setText(caption.arg(number).arg(steps.size()));
        step_->show_step(step, {.hints = step.hints.size(), .answered = true});
        pages_->setCurrentWidget(step_);
    } catch (const InputError& error) {
        show_html(tr("Preview"), message_text(error.what()).toHtmlEscaped());
    }
}

QString LessonPreview::manifest_html() const {
    QStringList controls;
    for (const lesson::Control& control : lesson_->controls) {
        controls << tr("%1, from %2 to %3")
                        .arg(qt_text(control.label), QString::number(control.minimum, 'g', 12),
                             QString::number(control.maximum, 'g', 12))
                        .toHtmlEscaped();
    }
    QStringList outputs;
    for (const lesson::OutputRule& output : lesson_->outputs) {
        const QString name = qt_text(output.name);
        outputs << (output.formula.empty()
                        ? tr("%1, from reference.cpp").toHtmlEscaped().arg(code_html(name))
                        : code_html(name + "[i] = " + qt_text(output.formula)));
    }
    QStringList presets;
    for (const lesson::Preset& preset : lesson_->presets) {
        presets << prose_html(preset.name) + ' ' +
                       colored_html(prose_html(preset.note), theme().muted);
    }
    return "<h3>" + qt_text(lesson_->title).toHtmlEscaped() + "</h3><p>" +
           prose_html(lesson_->summary) + "</p>" + listed_html(tr("Sliders"), controls) +
           listed_html(tr("Expected"), outputs) + listed_html(tr("Presets"), presets) +
           listed_html(tr("Check tries"), cases_html(*lesson_));
}

void LessonPreview::run_program(bool solution) {
    show_html(tr("Running %1…").arg(qt_text(running_)), {});
    runs_.start(
        [lesson = lesson_, solution, engine = engine_](const std::stop_token& stop) {
            const std::vector<SourceFile>& start = lesson->start.files;
            run::Request request = lesson::make_request(
                *lesson,
                solution ? lesson::solution_files(*lesson, lesson::settings_in(*lesson, start))
                         : start,
                stop);
            request.engine = engine;
            return request;
        },
        RunControl::Manner::quiet);
}

void LessonPreview::show_run(const Recording& recording) {
    const explain::Verdict verdict = explain::verdict_of(recording);
    const QColor color =
        verdict.tone == explain::Verdict::Tone::right ? theme().right : theme().wrong;
    QString html = "<h3>" + colored_html(prose_html(verdict.headline), color) + "</h3><p>" +
                   prose_html(verdict.symptom) + "</p>";
    std::map<int, CodeEditor::Note> notes;
    for (const Finding& finding : recording.findings) {
        html += "<p>" + code_html(qt_text(name_of(finding.kind))) + "<br>" +
                prose_html(finding.message) + "</p>";
        if (finding.line.known() && finding.line.file == 0) {
            notes.try_emplace(static_cast<int>(finding.line.line),
                              CodeEditor::Note{finding.severity, prose_text(finding.title)});
        }
    }
    show_html(qt_text(running_ + " · ") + message_text(engine_label(recording)), html);
    if (CodeEditor* program = files_.editor_of(running_)) {
        program->set_notes(notes);
    }
}

} // namespace warpglass::gui

#include "app/gui/details/findings_page.h"

#include "app/gui/common/text.h"
#include "app/gui/details/links.h"
#include "app/gui/shell/shell.h"
#include "app/gui/theme/theme.h"
#include "core/explain/language.h"

#include <QAbstractTextDocumentLayout>

namespace warpglass::gui {
namespace {

constexpr int most_findings_shown = 100;

QString finding_paragraph(const QString& html, int indent = 0) {
    return html.isEmpty() ? html
                          : QString("<p style='margin:0 0 5px %1px'>").arg(indent) + html + "</p>";
}

// A button does not wrap its text.
QString on_two_lines(const QString& text, const QFontMetrics& metrics, int width) {
    qsizetype end = text.size();
    while (end > 0 && metrics.horizontalAdvance(text.left(end)) > width) {
        end = text.lastIndexOf(' ', end - 1);
    }
    if (end <= 0 || end == text.size()) {
        return metrics.elidedText(text, Qt::ElideRight, width);
    }
    return text.left(end) + '\n' + metrics.elidedText(text.mid(end + 1), Qt::ElideRight, width);
}

QString quiet_paragraph(const QString& html) {
    return finding_paragraph(colored_html(html, theme().muted));
}

QString outcome_row(const RaceOutcome& outcome) {
    QString result = prose_html(outcome.text);
    if (outcome.is_right) {
        result += " &nbsp;" + (*outcome.is_right
                                   ? colored_html(FindingsPage::tr("right"), theme().right)
                                   : colored_html(FindingsPage::tr("wrong"), theme().wrong));
    }
    if (outcome.is_this_run) {
        result += " &nbsp;" + colored_html(FindingsPage::tr("(this run)"), theme().muted);
    }
    return "<tr><td style='padding-right:12px'>" +
           colored_html(prose_html(outcome.label), theme().muted) + "</td><td>" + result +
           "</td></tr>";
}

QString story_html(const Recording& recording, const RaceStory& story) {
    QString steps;
    for (const StoryStep& step : story.steps) {
        steps += (steps.isEmpty() ? "" : "<br>") + line_link(recording, step.line) + ' ' +
                 prose_html(step.text);
    }
    QString rows;
    for (const RaceOutcome& outcome : story.outcomes) {
        rows += outcome_row(outcome);
    }
    const QString outcomes =
        finding_paragraph("<b>" + FindingsPage::tr("What the schedules gave:") + "</b>") +
        "<table cellspacing='0' style='margin:0 0 5px 12px'>" + rows + "</table>";
    return finding_paragraph(steps, 12) + (rows.isEmpty() ? QString() : outcomes) +
           finding_paragraph(prose_html(story.conclusion));
}

QString finding_html(const Recording& recording, const Finding& finding) {
    const bool note = finding.severity == Severity::note;
    QString title = prose_html(finding.title.empty() ? name_of(finding.kind) : finding.title);
    if (finding.severity != Severity::error) {
        title = (note ? FindingsPage::tr("Note: %1") : FindingsPage::tr("Warning: %1")).arg(title);
    }
    QString html =
        finding_paragraph("<b>" + colored_html(title, note ? theme().text : theme().wrong) +
                          "</b> &nbsp;" + line_link(recording, finding.line));
    html += finding_paragraph(prose_html(finding.message));
    html += finding.story ? story_html(recording, *finding.story) : QString();
    html += finding_paragraph(prose_html(finding.why));
    if (!finding.advice.empty()) {
        html += finding_paragraph("<b>" + FindingsPage::tr("What to do:") + "</b> " +
                                  prose_html(finding.advice));
    }
    html += finding.edit ? finding_paragraph(prose_html(finding.edit->remark)) : QString();
    for (const RelatedLine& related : finding.related) {
        html += finding_paragraph(line_link(recording, related.line) + ' ' +
                                      colored_html(prose_html(related.message), theme().muted),
                                  12);
    }
    return html;
}

// These say how far the run can be trusted, so they show even while the cause is kept back.
QString caveats_html(const Recording& recording) {
    QString html;
    if (recording.checks_pending) {
        html += quiet_paragraph(FindingsPage::tr("Slower checks are still running."));
    }
    for (const std::string& gap : recording.gaps) {
        html += quiet_paragraph("<b>" + FindingsPage::tr("Checked only in part.") + "</b> " +
                                prose_html(explain::translated(gap)));
    }
    for (const std::string& remark : recording.remarks) {
        html += quiet_paragraph(prose_html(explain::translated(remark)));
    }
    return html;
}

QString output_remarks_html(const Recording& recording) {
    QString html;
    for (const Output& output : recording.outputs) {
        if (!output.remark.empty()) {
            html +=
                quiet_paragraph(code_html(qt_text(output.name)) + ": " + prose_html(output.remark));
        }
    }
    return html;
}

} // namespace

FindingsPage::FindingsPage(Workbench& workbench)
    : workbench_(workbench), inspection_(workbench.inspection()),
      page_(new Page("findings", tr("Findings"))),
      tell_(make_button("tell_cause", tr("Show the cause"))),
      try_edit_(make_button("try_edit", {})) {
    try_edit_->setProperty("role", "offer");
    try_edit_->setMinimumWidth(80);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 6, 0, 0);
    column->setSpacing(4);
    column->addWidget(page_, 1);
    column->addWidget(tell_, 0, Qt::AlignLeft);
    column->addWidget(try_edit_, 0, Qt::AlignLeft);

    connect(&inspection_, &Inspection::changed, this, &FindingsPage::refresh);
    connect(&workbench, &Workbench::state_changed, this, &FindingsPage::show_buttons);
    connect(&workbench, &Workbench::opened, this, [this] { unfolded_.clear(); });
    connect(page_, &Page::anchorClicked, this, &FindingsPage::follow, Qt::QueuedConnection);
    connect(page_->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged,
            this, &FindingsPage::show_buttons, Qt::QueuedConnection);
    connect(tell_, &QPushButton::clicked, &workbench, &Workbench::tell_cause);
    connect(try_edit_, &QPushButton::clicked, this, [this] {
        if (const OfferedEdit* edit = offered_edit()) {
            workbench_.apply(edit->edits);
        }
    });
}

bool FindingsPage::is_kept_back() const {
    const Recording* recording = inspection_.recording();
    return recording != nullptr && !inspection_.revealed() &&
           std::ranges::any_of(recording->findings, [this](const Finding& finding) {
               return finding.severity != Severity::note &&
                      !inspection_.disclosure().tells(finding.kind);
           });
}

// Its offsets hold only for the text that was run.
const OfferedEdit* FindingsPage::offered_edit() const {
    const Recording* recording = inspection_.recording();
    if (recording == nullptr || !workbench_.editable() ||
        recording->sources != workbench_.files()) {
        return nullptr;
    }
    for (const Finding& finding : recording->findings) {
        if (finding.edit && inspection_.disclosure().tells(finding.kind)) {
            return &*finding.edit;
        }
    }
    return nullptr;
}

void FindingsPage::refresh() {
    const Recording* recording = inspection_.recording();
    page_->refresh_html(recording != nullptr
                            ? findings_html(*recording) + caveats_html(*recording)
                            : quiet_paragraph(tr("After a run, this says what the checks found.")));
    show_buttons();
}

void FindingsPage::show_buttons() {
    const OfferedEdit* edit = offered_edit();
    tell_->setVisible(is_kept_back());
    try_edit_->setVisible(edit != nullptr);
    if (edit != nullptr) {
        const QString label = prose_text(edit->label).simplified();
        try_edit_->setText(plain_caption(
            on_two_lines(tr("Try: %1").arg(label), try_edit_->fontMetrics(), width() - 44)));
        try_edit_->setToolTip(plain_tip(label + '\n' + tr("Undo takes it back.")));
    }
}

QString FindingsPage::findings_html(const Recording& recording) const {
    QString html;
    int shown = 0;
    for (std::uint32_t index = 0; index < recording.findings.size(); ++index) {
        const Finding& finding = recording.findings[index];
        if (!finding.follows_from && inspection_.disclosure().tells(finding.kind) &&
            ++shown <= most_findings_shown) {
            html += (shown > 1 ? "<p style='margin:0; font-size:4px'>&nbsp;</p>" : "") +
                    finding_html(recording, finding) + lesson_html(recording, finding) +
                    consequences_html(recording, index);
        }
    }
    if (shown > most_findings_shown) {
        html +=
            quiet_paragraph(tr("%1 more findings are not shown.").arg(shown - most_findings_shown));
    }
    if (is_kept_back()) {
        html +=
            finding_paragraph("<b>" + tr("Can you find the cause?") + "</b>") +
            finding_paragraph(tr("Click threads and values to see what happened. The answer stays "
                                 "hidden until you ask for it."));
    } else if (shown == 0 && !recording.checks_pending) {
        html += finding_paragraph(recording.status == Status::finished
                                      ? tr("The checks found no fault in this run.")
                                      : prose_html(explain::translated(recording.status_detail)));
    }
    return inspection_.revealed() ? html + output_remarks_html(recording) : html;
}

QString FindingsPage::consequences_html(const Recording& recording, std::uint32_t cause) const {
    QString html;
    int count = 0;
    for (const Finding& finding : recording.findings) {
        if (finding.follows_from == cause && inspection_.disclosure().tells(finding.kind)) {
            ++count;
            html += finding_paragraph(
                line_link(recording, finding.line) + ' ' + prose_html(finding.message), 12);
        }
    }
    if (count == 0) {
        return {};
    }
    const bool open = unfolded_.contains(cause);
    const QString caption =
        open ? tr("Hide what follows from it") : tr("Show what follows from it (%1)").arg(count);
    return finding_paragraph(link_html(QString("fold:%1").arg(cause), caption)) +
           (open ? html : QString());
}

QString FindingsPage::lesson_html(const Recording& recording, const Finding& finding) const {
    if (shell_ == nullptr || finding.lesson == recording.lesson) {
        return {};
    }
    for (const lesson::Pack& pack : shell_->library().packs) {
        const auto found = std::ranges::find(pack.lessons, finding.lesson, &lesson::Lesson::id);
        if (found != pack.lessons.end()) {
            return finding_paragraph(
                link_html("lesson:" + QUrl::toPercentEncoding(qt_text(found->id)),
                          tr("Lesson: %1").arg(prose_html(found->title))));
        }
    }
    return {};
}

void FindingsPage::link_to_lessons(Shell& shell) {
    shell_ = &shell;
    connect(&shell, &Shell::library_changed, this, &FindingsPage::refresh);
}

void install_findings(Shell& shell) {
    shell.window().findChild<FindingsPage*>()->link_to_lessons(shell);
}

void FindingsPage::follow(const QUrl& link) {
    if (link.scheme() == "lesson") {
        shell_->attempt([&] {
            if (auto found = lesson::find_lesson(shell_->library(), link.path().toStdString())) {
                workbench_.open(Document::of_lesson(std::move(*found)));
            }
        });
        return;
    }
    if (link.scheme() != "fold") {
        follow_link(inspection_, link);
        return;
    }
    if (const std::uint32_t cause = link.path().toUInt(); unfolded_.erase(cause) == 0) {
        unfolded_.insert(cause);
    }
    refresh();
}

} // namespace warpglass::gui

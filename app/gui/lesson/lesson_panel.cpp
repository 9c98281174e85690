#include "app/gui/lesson/lesson_panel.h"

#include "app/gui/common/text.h"
#include "app/gui/theme/theme.h"

#include <QAbstractTextDocumentLayout>
#include <QMenu>
#include <QScrollBar>
#include <QTextBlock>
#include <QtMath>

namespace warpglass::gui {
namespace {

void style_code_in(const QTextBlock& block, bool whole) {
    std::vector<std::pair<int, int>> spans;
    for (auto part = block.begin(); !part.atEnd(); ++part) {
        const QTextCharFormat format = part.fragment().charFormat();
        if (whole || format.fontFixedPitch() || format.hasProperty(QTextFormat::FontFamilies)) {
            spans.emplace_back(part.fragment().position(), part.fragment().length());
        }
    }
    QTextCharFormat code;
    code.setFont(code_font(13));
    code.setForeground(whole ? theme().text : theme().cuda);
    QTextCursor cursor(block);
    for (const auto& [position, length] : spans) {
        cursor.setPosition(position);
        cursor.setPosition(position + length, QTextCursor::KeepAnchor);
        cursor.setCharFormat(code);
    }
}

// Qt's Markdown takes no style sheet.
void style_markdown(QTextDocument& document) {
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextCursor cursor(block);
        QTextBlockFormat format = block.blockFormat();
        const auto is_listing = [](const QTextBlock& candidate) {
            return candidate.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
        };
        const bool listing = is_listing(block);
        const bool tight =
            (listing && is_listing(block.next())) || cursor.currentTable() != nullptr;
        format.setTopMargin(0);
        format.setBottomMargin(tight ? 0 : (block.textList() != nullptr ? 3 : 7));
        format.setLineHeight(listing ? 100 : 112, QTextBlockFormat::ProportionalHeight);
        if (listing) {
            format.setBackground(theme().window);
            format.setNonBreakableLines(false);
        }
        cursor.setBlockFormat(format);
        style_code_in(block, listing);
    }
}

} // namespace

LessonPanel::LessonPanel(Workbench& workbench)
    : Card(tr("Lesson")), workbench_(workbench), title_(new ElidedLabel("title")),
      text_(new Page("lesson_text", tr("Lesson text"))), steps_(make_button("steps", {})),
      hint_(make_button("hint", {})), tell_(make_button("step_tell", tr("Show the cause"))),
      back_(make_icon_button("step_back", "left", tr("Previous step"))),
      next_(make_button("step_next", tr("Next"))) {
    text_->setFont(text_font(14));
    steps_->setProperty("role", "quiet_menu");
    steps_->setMenu(new QMenu(this));
    auto* header = new QHBoxLayout;
    header->addWidget(title_, 1);
    header->setSpacing(2);
    header->addWidget(back_);
    header->addWidget(steps_);
    header->addWidget(next_);
    auto* footer = new QHBoxLayout;
    footer->setSpacing(6);
    footer->addWidget(hint_);
    footer->addStretch();
    footer->addWidget(tell_);
    column()->addLayout(header);
    column()->addWidget(text_, 1);
    column()->addLayout(footer);

    connect(&workbench, &Workbench::guide_changed, this, &LessonPanel::refresh);
    connect(steps_->menu(), &QMenu::aboutToShow, this, &LessonPanel::list_steps);
    connect(text_->document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged,
            this, &LessonPanel::wanted_height_changed);
    connect(back_, &QToolButton::clicked, this,
            [this] { workbench_.go_to_step(open_step(true).value_or(0)); });
    for (const QPushButton* button : {next_, tell_}) {
        connect(button, &QPushButton::clicked, this,
                [this] { workbench_.go_to_step(workbench_.guide()->progress().step + 1); });
    }
    connect(hint_, &QPushButton::clicked, this, [this] {
        workbench_.give_hint();
        text_->moveCursor(QTextCursor::End);
        text_->ensureCursorVisible();
    });
}

void LessonPanel::refresh() {
    const LessonGuide* guide = workbench_.guide();
    setVisible(guide != nullptr);
    if (guide == nullptr) {
        return;
    }
    const std::vector<lesson::Step>& steps = guide->lesson().steps;
    const std::size_t step = guide->progress().step;
    const std::size_t hints = steps[step].hints.size();
    const bool last = step + 1 == steps.size();
    title_->set_text(qt_text(guide->lesson().title));
    steps_->setText(tr("step %1 of %2").arg(step + 1).arg(steps.size()));
    hint_->setVisible(hints > 0);
    hint_->setEnabled(guide->hints_given() < hints);
    hint_->setText(tr("Hint %1 of %2").arg(std::min(guide->hints_given() + 1, hints)).arg(hints));
    back_->setEnabled(open_step(true).has_value());
    next_->setEnabled(open_step(false).has_value());
    tell_->setVisible(!last && !next_->isEnabled());
    show_text(*guide);
    layout()->activate();
    emit wanted_height_changed();
}

void LessonPanel::show_text(const LessonGuide& guide) {
    const lesson::Step& step = guide.lesson().steps[guide.progress().step];
    QString markdown = "**" + qt_text(step.title) + "**\n\n" + qt_text(step.markdown);
    for (std::size_t hint = 0; hint < guide.hints_given(); ++hint) {
        markdown +=
            "\n\n**" + tr("Hint %1.").arg(hint + 1) + "** " + qt_text(step.hints[hint]).trimmed();
    }
    if (std::exchange(markdown_, markdown) != markdown) {
        text_->document()->setMarkdown(
            markdown, {QTextDocument::MarkdownDialectGitHub, QTextDocument::MarkdownNoHTML});
        style_markdown(*text_->document());
        text_->moveCursor(QTextCursor::Start);
        text_->verticalScrollBar()->setValue(0);
    }
}

void LessonPanel::list_steps() {
    const LessonGuide& guide = *workbench_.guide();
    QMenu* menu = steps_->menu();
    menu->clear();
    for (std::size_t step = 0; step < guide.lesson().steps.size(); ++step) {
        // Even a title can give the answer away.
        const QString title = guide.is_open(step) ? prose_text(guide.lesson().steps[step].title)
                                                  : tr("Hidden until you mend it, or ask");
        QAction* action = menu->addAction(QString::number(step + 1) + ". " + plain_caption(title),
                                          this, [this, step] { workbench_.go_to_step(step); });
        action->setEnabled(guide.is_open(step));
        action->setCheckable(true);
        action->setChecked(step == guide.progress().step);
    }
}

std::optional<std::size_t> LessonPanel::open_step(bool before) const {
    const LessonGuide& guide = *workbench_.guide();
    const std::size_t now = guide.progress().step;
    if (!before) {
        const bool open = now + 1 < guide.lesson().steps.size() && guide.is_open(now + 1);
        return open ? std::optional(now + 1) : std::nullopt;
    }
    for (std::size_t step = now; step-- > 0;) {
        if (guide.is_open(step)) {
            return step;
        }
    }
    return std::nullopt;
}

int LessonPanel::wanted_height() const {
    return height() - text_->viewport()->height() + qCeil(text_->document()->size().height()) + 2;
}

} // namespace warpglass::gui

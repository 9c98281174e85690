#include "app/gui/present/notes_window.h"

#include "app/gui/common/text.h"
#include "app/gui/present/notes.h"
#include "app/gui/theme/theme.h"

#include <QShortcut>
#include <QTimer>

namespace warpglass::gui {

NotesWindow::NotesWindow(Workbench& workbench, Lecture& lecture)
    : workbench_(workbench), lecture_(lecture), title_(new ElidedLabel("title")),
      clock_(make_label("headline")), text_(new Page("notes_text", tr("Speaker's notes"))),
      coming_(new ElidedLabel("sentence")) {
    setObjectName("notes_window");
    setWindowTitle(tr("Speaker's notes"));
    setWindowIcon(application_icon());
    setAttribute(Qt::WA_QuitOnClose, false);
    resize(860, 640);
    text_->setFont(text_font(19));
    clock_->setObjectName("notes_clock");
    coming_->setObjectName("notes_coming");
    QPushButton* restart = make_button("notes_restart", tr("Restart the clock"));
    QPushButton* back = make_button("notes_back", tr("Back"));
    QPushButton* next = make_button("notes_next", tr("Next"));
    next->setProperty("role", "primary");
    auto* header = new QHBoxLayout;
    header->addWidget(title_, 1);
    header->addWidget(clock_);
    header->addWidget(restart);
    auto* footer = new QHBoxLayout;
    footer->addWidget(coming_, 1);
    footer->addWidget(back);
    footer->addWidget(next);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(20, 14, 20, 14);
    column->setSpacing(12);
    column->addLayout(header);
    column->addWidget(text_, 1);
    column->addLayout(footer);

    new QShortcut(QKeySequence::Close, this, this, &QWidget::close);
    auto* tick = new QTimer(this);
    connect(tick, &QTimer::timeout, this, &NotesWindow::show_clock);
    connect(restart, &QPushButton::clicked, this, [this] { elapsed_.restart(); });
    connect(back, &QPushButton::clicked, &lecture, &Lecture::previous);
    connect(next, &QPushButton::clicked, &lecture, &Lecture::next);
    connect(&lecture, &Lecture::changed, this, &NotesWindow::refresh);
    tick->start(250);
    elapsed_.start();
    text_->setFocus();
    refresh();
}

void NotesWindow::refresh() {
    const scenes::Scene* scene = lecture_.scene();
    title_->set_text(scene == nullptr ? tr("No scene is open.")
                                      : QString::number(lecture_.position() + 1) + ". " +
                                            prose_text(scene->title));
    // Revealing must not lose the speaker's place.
    if (std::exchange(html_, scene != nullptr ? notes_html(*scene) : QString()) != html_) {
        text_->setHtml(html_);
    }
    coming_->set_text(scene != nullptr ? coming_text() : QString());
    show_clock();
}

QString NotesWindow::coming_text() const {
    const std::vector<scenes::Scene>& all = lecture_.open_class()->scenes;
    if (workbench_.veiled() && lecture_.scene()->points.empty()) {
        return tr("The next press reveals the outcome.");
    }
    const std::size_t next = lecture_.position() + 1;
    return next < all.size() ? tr("Next: %1").arg(prose_text(all[next].title))
                             : tr("This is the last scene.");
}

void NotesWindow::show_clock() {
    const qint64 seconds = elapsed_.elapsed() / 1000;
    const double now = static_cast<double>(seconds) / 60;
    const scenes::Class* lecture = lecture_.open_class();
    const double due = lecture != nullptr ? lecture->minutes_before(lecture_.position() + 1) : 0;
    const bool late = due > 0 && now > due;
    const QString plan = late ? tr("%1, late since %2") : tr("%1, move on by %2");
    const QString text =
        due > 0 ? plan.arg(minutes_text(now), minutes_text(due)) : minutes_text(now);
    if (text != clock_->text()) {
        clock_->setText(text);
        set_tone(clock_, late ? "wrong" : "");
    }
}

} // namespace warpglass::gui

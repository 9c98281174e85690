#include "app/gui/present/slide.h"

#include "app/gui/common/text.h"

namespace warpglass::gui {

Slide::Slide(Workbench& workbench, Lecture& lecture, QWidget* panels)
    : workbench_(workbench), lecture_(lecture), title_(new ElidedLabel("title")),
      label_(make_label("badge")), position_(make_label("caption")),
      caption_(make_label("takeaway")), run_(make_icon_button("slide_run", "run", tr("Run (F5)"))),
      live_(new QToolButton) {
    setObjectName("slide");
    setAccessibleName(tr("Slide"));
    title_->setObjectName("slide_title");
    label_->setObjectName("slide_label");
    live_->setObjectName("slide_live");
    caption_->setObjectName("slide_caption");
    caption_->setTextFormat(Qt::RichText);
    caption_->setWordWrap(true);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);
    column->addLayout(make_header());
    column->addWidget(panels, 1);
    column->addWidget(caption_);
    connect(run_, &QToolButton::clicked, &workbench, &Workbench::run);
    connect(live_, &QToolButton::clicked, &lecture, &Lecture::toggle_live);
    connect(&lecture, &Lecture::changed, this, &Slide::refresh);
    connect(&workbench.inspection(), &Inspection::changed, this, &Slide::refresh);
    refresh();
}

QLayout* Slide::make_header() {
    QToolButton* back = make_icon_button("slide_back", "left", tr("Back (Page Up)"));
    QToolButton* next = make_icon_button("slide_next", "right", tr("Next (Page Down)"));
    QToolButton* end = make_icon_button("slide_end", "cross", tr("Stop presenting (Esc)"));
    connect(back, &QToolButton::clicked, &lecture_, &Lecture::previous);
    connect(next, &QToolButton::clicked, &lecture_, &Lecture::next);
    connect(end, &QToolButton::clicked, this, &Slide::end_wanted);
    auto* row = new QHBoxLayout;
    row->setContentsMargins(14, 6, panel_gap, 0);
    row->setSpacing(4);
    row->addWidget(title_, 1);
    for (QWidget* part : QList<QWidget*>{label_, run_, live_, back, position_, next, end}) {
        row->addWidget(part, 0, Qt::AlignVCenter);
    }
    return row;
}

QString Slide::run_label() const {
    const bool replayed = lecture_.on_scene() && !lecture_.live();
    const Recording* shown = replayed ? lecture_.recording() : workbench_.inspection().recording();
    if (shown == nullptr) {
        return workbench_.editable() ? tr("Live") : tr("Replay");
    }
    const QString engine = message_text(engine_label(*shown));
    const QString label = shown->replay ? engine : tr("Live · %1").arg(engine);
    return shown->build == BuildKind::as_written ? tr("%1 · as written (-G)").arg(label) : label;
}

void Slide::refresh() {
    const scenes::Scene* scene = lecture_.on_scene() ? lecture_.scene() : nullptr;
    title_->set_text(scene != nullptr ? prose_text(scene->title) : workbench_.document().title);
    label_->setText(run_label());
    position_->setText(
        scene == nullptr
            ? QString()
            : tr("%1 / %2").arg(lecture_.position() + 1).arg(lecture_.open_class()->scenes.size()));
    run_->setVisible(workbench_.editable());
    live_->setVisible(scene != nullptr && lecture_.recording() != nullptr);
    live_->setText(lecture_.live() ? tr("Back to the scene") : tr("Go live"));
    // It speaks of the scene's own code, and of its outcome.
    const bool captioned = scene != nullptr && !scene->caption.empty() && !workbench_.veiled() &&
                           (!lecture_.live() || lecture_.recording() == nullptr);
    caption_->setText(captioned ? prose_html(scene->caption) : QString());
    caption_->setVisible(captioned);
}

} // namespace warpglass::gui

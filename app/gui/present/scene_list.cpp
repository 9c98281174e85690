#include "app/gui/present/scene_list.h"

#include "app/gui/common/text.h"
#include "app/gui/present/notes.h"
#include "app/gui/present/scene_dialog.h"

#include <QMessageBox>
#include <QShortcut>

namespace warpglass::gui {

SceneList::SceneList(Shell& shell, Lecture& lecture)
    : shell_(shell), lecture_(lecture), title_(new ElidedLabel("heading")),
      facts_(make_label("caption")), list_(new QListWidget), buttons_(new QHBoxLayout) {
    list_->setObjectName("scene_list");
    list_->setAccessibleName(tr("Scenes"));
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setMinimumWidth(200);
    list_->ensurePolished(); // or its rows are measured before the theme gives them their height
    facts_->setWordWrap(true);
    add_ = add_command("scene_add", "plus", tr("Add what is on show as a scene"), Qt::Key_Insert,
                       [this] { lecture_.add_scene(); });
    keep_ =
        add_command("scene_keep", "check", tr("Keep this selection and these views in the scene"),
                    {}, [this] { lecture_.keep_viewpoint(); });
    for_a_scene_ = {add_command("scene_edit", "pencil", tr("Edit its title, question and notes"),
                                Qt::Key_F2, [this] { ask_to_annotate(); }),
                    add_command("scene_up", "up", tr("Move it earlier"), QKeySequence("Ctrl+Up"),
                                [this] { lecture_.move_scene(lecture_.position() - 1); }),
                    add_command("scene_down", "down", tr("Move it later"),
                                QKeySequence("Ctrl+Down"),
                                [this] { lecture_.move_scene(lecture_.position() + 1); }),
                    add_command("scene_remove", "minus", tr("Delete it"), Qt::Key_Delete,
                                [this] { ask_to_remove(); })};
    buttons_->addStretch();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 8, 0, 0);
    column->setSpacing(4);
    column->addWidget(title_);
    column->addWidget(facts_);
    column->addWidget(list_, 1);
    column->addLayout(buttons_);

    connect(list_, &QListWidget::currentRowChanged, this, [this](int row) { lecture_.go_to(row); });
    connect(list_, &QListWidget::clicked, this, [this] {
        if (!lecture_.on_scene()) {
            lecture_.go_to(lecture_.position());
        }
    });
    connect(list_, &QListWidget::doubleClicked, this, &SceneList::ask_to_annotate);
    connect(&lecture, &Lecture::class_changed, this, &SceneList::list_scenes);
    connect(&lecture, &Lecture::changed, this, &SceneList::refresh);
    connect(&shell.inspection(), &Inspection::changed, this, &SceneList::refresh);
    list_scenes();
}

QToolButton* SceneList::add_command(const char* name, const QString& icon, const QString& purpose,
                                    const QKeySequence& key, const std::function<void()>& command) {
    QToolButton* button = make_icon_button(name, icon, purpose);
    if (!key.isEmpty()) {
        button->setToolTip(tr("%1 (%2)").arg(purpose, key.toString(QKeySequence::NativeText)));
        new QShortcut(key, this, button, &QToolButton::click, Qt::WidgetWithChildrenShortcut);
    }
    connect(button, &QToolButton::clicked, this, command);
    buttons_->addWidget(button);
    return button;
}

void SceneList::list_scenes() {
    const QSignalBlocker quiet(list_);
    const scenes::Class* open = lecture_.open_class();
    list_->clear();
    title_->set_text(open != nullptr ? prose_text(open->title) : tr("No class is open"));
    title_->setToolTip(open != nullptr ? plain_tip(qt_path(open->folder)) : QString());
    if (open == nullptr || open->scenes.empty()) {
        facts_->setText(tr("Run a program, select what you want to show, and press + to keep it as "
                           "a scene. The Teach menu also has ready classes."));
    } else {
        facts_->setText(tr("Scenes: %1. Minutes: %2. F11 presents them.")
                            .arg(open->scenes.size())
                            .arg(open->minutes_before(open->scenes.size())));
        for (std::size_t index = 0; index < open->scenes.size(); ++index) {
            const QString title = prose_text(open->scenes[index].title);
            auto* item = new QListWidgetItem(QString::number(index + 1) + ".  " + title, list_);
            item->setToolTip(
                plain_tip(tr("%1, from %2").arg(title, minutes_text(open->minutes_before(index)))));
        }
    }
    refresh();
}

void SceneList::refresh() {
    const QSignalBlocker quiet(list_);
    list_->setCurrentRow(static_cast<int>(lecture_.position()));
    add_->setEnabled(lecture_.can_add_scene());
    keep_->setEnabled(lecture_.on_scene() && lecture_.can_add_scene());
    for (QToolButton* button : for_a_scene_) {
        button->setEnabled(lecture_.scene() != nullptr);
    }
}

void SceneList::ask_to_annotate() {
    (new SceneDialog(lecture_, &shell_.window()))->open();
}

void SceneList::ask_to_remove() {
    auto* question = new QMessageBox(QMessageBox::Question, tr("Delete a scene"),
                                     tr("Delete “%1” and its notes? This cannot be undone.")
                                         .arg(prose_text(lecture_.scene()->title)),
                                     QMessageBox::Yes | QMessageBox::Cancel, &shell_.window());
    question->setTextFormat(Qt::PlainText);
    question->setAttribute(Qt::WA_DeleteOnClose);
    connect(question->button(QMessageBox::Yes), &QAbstractButton::clicked, &lecture_,
            &Lecture::remove_scene);
    question->open();
}

} // namespace warpglass::gui

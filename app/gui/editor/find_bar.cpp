#include "app/gui/editor/find_bar.h"

#include "app/gui/common/widgets.h"

#include <QKeyEvent>

namespace warpglass::gui {

FindBar::FindBar() : field_(new QLineEdit) {
    field_->setObjectName("find");
    field_->setPlaceholderText(tr("Find"));
    field_->setAccessibleName(tr("Find"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(6, 0, 2, 0);
    row->addWidget(field_);
    const auto add = [&](const char* icon, const QString& purpose, const auto& action) {
        QToolButton* button = make_icon_button("", icon, purpose);
        connect(button, &QToolButton::clicked, this, action);
        row->addWidget(button);
    };
    add("up", tr("Previous match"), [this] { find_next(true); });
    add("down", tr("Next match"), [this] { find_next(false); });
    add("cross", tr("Close"), [this] { dismiss(); });
    connect(field_, &QLineEdit::textEdited, this, [this] { search(false, false); });
    hide();
}

void FindBar::open_on(QsciScintilla* editor) {
    editor_ = editor;
    if (editor->hasSelectedText() && !editor->selectedText().contains('\n')) {
        field_->setText(editor->selectedText());
    }
    show();
    field_->setFocus();
    field_->selectAll();
}

void FindBar::find_next(bool backwards) {
    search(backwards, !backwards);
}

void FindBar::search(bool backwards, bool past_selection) {
    if (!editor_) {
        return;
    }
    const long from = editor_->SendScintilla(past_selection ? QsciScintilla::SCI_GETSELECTIONEND
                                                            : QsciScintilla::SCI_GETSELECTIONSTART);
    int line = 0;
    int index = 0;
    editor_->lineIndexFromPosition(static_cast<int>(from), &line, &index);
    const bool found =
        field_->text().isEmpty() ||
        editor_->findFirst(field_->text(), false, false, false, true, !backwards, line, index);
    set_tone(field_, found ? "" : "wrong");
}

void FindBar::dismiss() {
    hide();
    if (editor_) {
        editor_->setFocus();
    }
}

void FindBar::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) {
        dismiss();
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        find_next(event->modifiers().testFlag(Qt::ShiftModifier));
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace warpglass::gui

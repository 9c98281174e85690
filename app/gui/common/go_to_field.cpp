#include "app/gui/common/go_to_field.h"

#include "app/gui/common/exportable.h"
#include "app/gui/common/text.h"
#include "app/gui/common/widgets.h"
#include "core/base/errors.h"

#include <QKeyEvent>

namespace warpglass::gui {

GoToField::GoToField(const char* name, const QString& purpose, QWidget& view,
                     std::function<void(const QString&)> go)
    : view_(view), field_(new QLineEdit), problem_(make_label("problem")) {
    field_->setObjectName(name);
    field_->setAccessibleName(purpose);
    problem_->setObjectName(field_->objectName() + "_problem");
    problem_->setWordWrap(true);
    QToolButton* close = make_icon_button("", "cross", tr("Close"));
    auto* row = new QHBoxLayout;
    row->addWidget(make_label("muted", purpose));
    row->addWidget(field_, 1);
    row->addWidget(close);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    column->addLayout(row);
    column->addWidget(problem_);
    Exportable::leave_out(*this);
    hide();

    connect(close, &QToolButton::clicked, this, &GoToField::leave);
    connect(field_, &QLineEdit::returnPressed, this, [this, go = std::move(go)] {
        try {
            go(field_->text());
            leave();
        } catch (const InputError& error) {
            problem_->setText(message_text(error.what()));
            problem_->show();
            field_->setAccessibleDescription(problem_->text());
        }
    });
}

void GoToField::open(const QString& example) {
    field_->setPlaceholderText(example);
    field_->setAccessibleDescription({});
    problem_->hide();
    show();
    field_->selectAll();
    field_->setFocus(Qt::ShortcutFocusReason);
}

void GoToField::leave() {
    view_.setFocus();
    hide();
}

void GoToField::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) {
        leave();
    } else {
        QWidget::keyPressEvent(event);
    }
}

} // namespace warpglass::gui

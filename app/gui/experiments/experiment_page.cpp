#include "app/gui/experiments/experiment_page.h"

#include "app/gui/common/exportable.h"
#include "app/gui/common/text.h"
#include "core/base/errors.h"

#include <QKeyEvent>

namespace warpglass::gui {

ExperimentPage::ExperimentPage(Workbench& workbench, std::shared_ptr<run::Runner> runner,
                               const char* name, const QString& start_text)
    : workbench_(workbench), runner_(std::move(runner)), start_text_(start_text),
      button_(make_button(name, start_text)), sentence_(make_label("sentence")) {
    button_->setObjectName(QString("start_") + name);
    button_->setProperty("role", "primary");
    sentence_->setObjectName(QString(name) + "_sentence");
    sentence_->setWordWrap(true);
    Exportable::leave_out(*button_);
    connect(button_, &QPushButton::clicked, this, &ExperimentPage::start_or_stop);
    connect(&work_, &Background::busy_changed, this, &ExperimentPage::show_state);
    connect(&work_, &Background::failed, this,
            [this](const QString& reason) { say(reason, true); });
    connect(&workbench, &Workbench::opened, this, [this] {
        work_.cancel();
        start_over();
        show_state();
    });
}

void ExperimentPage::lay_out(const QList<QWidget*>& settings, QWidget* result,
                             const QList<QWidget*>& offers) {
    settings_ = settings;
    setFocusProxy(settings.front());
    auto* top = new QHBoxLayout;
    for (QWidget* setting : settings) {
        top->addWidget(setting);
    }
    top->addStretch();
    top->addWidget(button_);
    auto* bottom = new QHBoxLayout;
    bottom->addWidget(sentence_, 1);
    for (QWidget* offer : offers) {
        bottom->addWidget(offer);
        Exportable::leave_out(*offer);
    }
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(2, 8, 2, 0);
    column->addLayout(top);
    column->addWidget(result, 1);
    column->addLayout(bottom);
    start_over();
    show_state();
}

void ExperimentPage::say(const QString& text, bool problem) {
    sentence_->setText(text);
    sentence_->setProperty("role", problem ? "problem" : "sentence");
    set_tone(sentence_, "");
}

void ExperimentPage::keyPressEvent(QKeyEvent* event) {
    const bool enter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    const auto holds_focus = [this](const QWidget* setting) {
        return setting->isAncestorOf(focusWidget());
    };
    if (enter && std::ranges::any_of(settings_, holds_focus)) {
        button_->setFocus();
        button_->click();
    } else {
        QWidget::keyPressEvent(event);
    }
}

void ExperimentPage::start_or_stop() {
    if (work_.busy()) {
        work_.cancel();
        conclude(true);
        return;
    }
    try {
        start();
    } catch (const InputError& error) {
        say(message_text(error.what()), true);
    }
}

void ExperimentPage::show_state() {
    button_->setText(work_.busy() ? tr("Stop") : start_text_);
    button_->setEnabled(workbench_.editable());
    for (QWidget* setting : settings_) {
        setting->setEnabled(workbench_.editable() && !work_.busy());
    }
    if (!workbench_.editable()) {
        say(tr("This is a replay, which cannot be run again."));
    }
}

} // namespace warpglass::gui

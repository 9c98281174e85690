#include "app/gui/lesson/predictions.h"

#include "app/gui/common/text.h"
#include "app/gui/lesson/lesson_page.h"
#include "app/gui/shell/cover.h"
#include "app/gui/shell/desk.h"

namespace warpglass::gui {
namespace {

// A button whose text may wrap, and hold code.
class ChoiceButton : public QPushButton {
public:
    ChoiceButton(std::size_t index, const std::string& prose) {
        setObjectName(QString("choice_%1").arg(index));
        setAccessibleName(prose_text(prose));
        setFocusPolicy(Qt::TabFocus);
        setAutoDefault(true);
        setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Preferred);
        QLabel* text = make_label("sentence");
        text->setTextFormat(Qt::RichText);
        text->setText(prose_html(prose));
        text->setWordWrap(true);
        text->setAttribute(Qt::WA_TransparentForMouseEvents);
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins(14, 9, 14, 9);
        row->setSpacing(14);
        row->addWidget(make_label("heading", QChar('A' + static_cast<int>(index))));
        row->addWidget(text, 1);
    }

    [[nodiscard]] QSize sizeHint() const override { return layout()->sizeHint(); }
    [[nodiscard]] QSize minimumSizeHint() const override { return layout()->minimumSize(); }
};

} // namespace

Predictions::Predictions(Shell& shell)
    : QObject(&shell), shell_(shell), workbench_(shell.workbench()), choices_(new QWidget),
      column_(new QVBoxLayout(choices_)) {
    column_->setContentsMargins({});
    choices_->setMaximumWidth(680);
    shell.desk().cover().add_below_question(choices_);
    choices_->hide();
    connect(&workbench_, &Workbench::guide_changed, this, &Predictions::follow_guide);
    connect(&workbench_, &Workbench::state_changed, this, &Predictions::follow_guide);
    connect(&workbench_, &Workbench::veil_changed, this, [this] {
        if (asked_ && !workbench_.veiled()) {
            workbench_.answer(std::nullopt);
        }
    });
}

// A scene asks its own question, and a window that only draws itself has nobody to ask.
const lesson::Question* Predictions::question_to_ask() const {
    const Document& document = workbench_.document();
    const bool has_learner =
        workbench_.saving() == Workbench::Saving::on && (!document.key.isEmpty() || document.trial);
    return has_learner && workbench_.guide() != nullptr && !workbench_.solution_shown()
               ? workbench_.guide()->open_question()
               : nullptr;
}

void Predictions::follow_guide() {
    const lesson::Question* question = question_to_ask();
    const auto wanted = question != nullptr ? std::optional(*question) : std::nullopt;
    if (std::exchange(asked_, wanted) == wanted) {
        return;
    }
    if (question != nullptr) {
        offer(*question);
    } else {
        shell_.desk().cover().ask({}, {});
    }
    // The veil first, so that the desk still finds the focus on the choice that was taken.
    workbench_.set_veiled(question != nullptr);
    choices_->setVisible(asked_.has_value());
}

void Predictions::offer(const lesson::Question& question) {
    shell_.desk().cover().ask(prose_of_markdown(question.text), {});
    qDeleteAll(choices_->findChildren<QPushButton*>());
    for (std::size_t choice = 0; choice < question.choices.size(); ++choice) {
        auto* button = new ChoiceButton(choice, prose_of_markdown(question.choices[choice]));
        connect(button, &QPushButton::clicked, this, [this, choice] { workbench_.answer(choice); });
        column_->addWidget(button);
    }
    tab_from(&shell_.desk().cover(), *choices_);
}

} // namespace warpglass::gui

#include "app/gui/outputs/expectation_dialog.h"

#include "app/gui/common/text.h"
#include "app/gui/common/widgets.h"
#include "core/base/errors.h"

#include <QFormLayout>

#include <cmath>

namespace warpglass::gui {

namespace {

// The series may be rewound, but it is the end of the run that is pinned.
Values final_values(Workbench& workbench, const ValueSeries& series) {
    const Recording* recording = workbench.inspection().recording();
    if (recording == nullptr || !series.buffer) {
        return {series.values.actual.type};
    }
    return {series.values.actual.type, recording->buffers.at(*series.buffer).contents};
}

} // namespace

ExpectationDialog::ExpectationDialog(Workbench& workbench, const ValueSeries& series,
                                     QWidget* parent)
    : QDialog(parent), workbench_(workbench), name_(series.name.toStdString()),
      present_(final_values(workbench, series)), formula_(new QLineEdit),
      tolerance_(new QLineEdit("1e-5")), problem_(make_label("problem")) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("What should %1 hold?").arg(series.name));
    formula_->setObjectName("formula");
    formula_->setProperty("role", "code");
    formula_->setPlaceholderText("in[i] * in[i]");
    problem_->setObjectName("formula_problem");
    problem_->setWordWrap(true);
    const auto earlier = std::ranges::find(workbench.expected(), name_, &expect::Expected::name);
    if (earlier != workbench.expected().end()) {
        tolerance_->setText(QString::number(earlier->tolerance));
        if (const auto* formula = std::get_if<expect::Formula>(&earlier->value)) {
            formula_->setText(qt_text(formula->text));
        }
    }
    QLabel* help = make_label("muted", tr("A formula may use the index i, the parameters, and any "
                                          "buffer as it was uploaded. Or pin this run, and later "
                                          "runs are held against its values."));
    help->setWordWrap(true);
    auto* buttons = new QHBoxLayout;
    const auto add = [&](const char* name, const QString& text, const auto& action) {
        QPushButton* button = make_button(name, text);
        connect(button, &QPushButton::clicked, this, action);
        buttons->addWidget(button);
        return button;
    };
    add("expect_nothing", tr("Expect nothing"), [this] { use(std::nullopt); });
    add("pin_run", tr("Pin this run"), [this] { use(expect::Expected{name_, present_}); });
    buttons->addStretch();
    add("cancel", tr("Cancel"), [this] { reject(); });
    QPushButton* accept_formula =
        add("use_formula", tr("Use the formula"), [this] { use_formula(); });
    accept_formula->setProperty("role", "primary");

    auto* form = new QFormLayout(this);
    form->addRow(help);
    form->addRow(plain_caption(series.name) + "[i] =", formula_);
    form->addRow(tr("Relative &tolerance"), tolerance_);
    form->setRowVisible(tolerance_, is_floating(series.values.actual.type));
    form->addRow(problem_);
    form->addRow(buttons);
    accept_formula->setDefault(true);
}

void ExpectationDialog::use_formula() {
    try {
        const expect::Formula formula{formula_->text().toStdString()};
        expect::check_formula(formula);
        use(expect::Expected{name_, formula});
    } catch (const InputError& error) {
        problem_->setText(message_text(error.what()));
    }
}

void ExpectationDialog::use(std::optional<expect::Expected> expected) {
    std::vector<expect::Expected> all = workbench_.expected();
    std::erase_if(all, [this](const expect::Expected& other) { return other.name == name_; });
    if (expected) {
        bool number = false;
        expected->tolerance = typed_number(tolerance_->text()).toDouble(&number);
        if (!number || !std::isfinite(expected->tolerance) || expected->tolerance < 0) {
            problem_->setText(tr("The tolerance must be a number from 0 up, such as 1e-5."));
            return;
        }
        all.push_back(std::move(*expected));
    }
    workbench_.set_expected(std::move(all));
    accept();
}

} // namespace warpglass::gui

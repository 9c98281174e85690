// Asks what a buffer of the learner's own program should hold: a formula, or what it holds now.
#pragma once

#include "app/gui/outputs/value_series.h"
#include "app/gui/state/workbench.h"

#include <QDialog>
#include <QLabel>
#include <QLineEdit>

namespace warpglass::gui {

// It gives its answer to the workbench, and deletes itself once closed.
class ExpectationDialog : public QDialog {
    Q_OBJECT

public:
    ExpectationDialog(Workbench& workbench, const ValueSeries& series, QWidget* parent);

private:
    void use_formula();
    void use(std::optional<expect::Expected> expected);

    Workbench& workbench_;
    std::string name_;
    Values present_;
    QLineEdit* formula_;
    QLineEdit* tolerance_;
    QLabel* problem_;
};

} // namespace warpglass::gui

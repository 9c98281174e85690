// What the sweep and the seeds share: a row of settings with a button that starts and stops many
// runs of the open program, and a line that says how they went.
#pragma once

#include "app/gui/common/background.h"
#include "app/gui/common/widgets.h"
#include "app/gui/state/workbench.h"
#include "core/experiment/subject.h"

namespace warpglass::gui {

class ExperimentPage : public QWidget {
    Q_OBJECT

public:
    [[nodiscard]] bool busy() const { return work_.busy(); }

protected:
    ExperimentPage(Workbench& workbench, std::shared_ptr<run::Runner> runner, const char* name,
                   const QString& start_text);

    // From the top: the settings and the button; the result; the sentence and what it offers.
    void lay_out(const QList<QWidget*>& settings, QWidget* result, const QList<QWidget*>& offers);
    void say(const QString& text, bool problem = false);

    // Enter in a setting starts the runs.
    void keyPressEvent(QKeyEvent* event) override;

    // Throws InputError for settings that make no sense.
    virtual void start() = 0;
    // The runs have ended, or were stopped.
    virtual void conclude(bool stopped) = 0;
    // For a new document.
    virtual void start_over() = 0;

    [[nodiscard]] Workbench& workbench() const { return workbench_; }
    [[nodiscard]] const std::shared_ptr<run::Runner>& runner() const { return runner_; }
    [[nodiscard]] Background& work() { return work_; }

private:
    void start_or_stop();
    void show_state();

    Workbench& workbench_;
    std::shared_ptr<run::Runner> runner_;
    QString start_text_;
    QList<QWidget*> settings_;
    QPushButton* button_;
    QLabel* sentence_;
    Background work_;
};

} // namespace warpglass::gui

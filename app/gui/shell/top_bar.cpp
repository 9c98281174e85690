#include "app/gui/shell/top_bar.h"

#include "app/gui/common/text.h"
#include "app/gui/lab/place_text.h"
#include "app/gui/theme/theme.h"
#include "core/base/errors.h"
#include "core/explain/language.h"
#include "core/run/profiles.h"

#include <QMenu>

namespace warpglass::gui {

TopBar::TopBar(Workbench& workbench, Preferences& preferences)
    : workbench_(workbench), places_(workbench, preferences), row_(new QHBoxLayout(this)),
      run_(make_button("run", tr("Run"))), stop_(make_button("stop", tr("Stop"))),
      reset_(make_button("reset", tr("Reset"))), solution_(make_button("solution", tr("Solution"))),
      reason_(new ElidedLabel("caption", ElidedLabel::Overflow::vanish)),
      engine_(make_button("engine", {})) {
    setObjectName("top_bar");
    run_->setProperty("role", "primary");
    run_->setIcon(tinted_icon("run", theme().on_accent));
    run_->setToolTip(tr("Run my code (Ctrl+R)"));
    stop_->setToolTip(tr("Stop the run (Ctrl+.)"));
    reset_->setToolTip(tr("Go back to the original code. Undo brings yours back."));
    solution_->setToolTip(tr("Show the solution beside my code. This gives the answer away."));
    solution_->setCheckable(true);
    reason_->setObjectName("engine_reason");
    reason_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    engine_->setProperty("role", "menu");
    engine_->setMenu(new QMenu(this));
    engine_->setMinimumWidth(160);

    auto* logo = new QLabel;
    logo->setPixmap(application_icon().pixmap(24));
    QLabel* brand = make_label("brand", "Warpglass");
    brand->setFixedWidth(142);
    row_->setContentsMargins(14, 3, panel_gap, 7);
    row_->setSpacing(6);
    for (QWidget* part : QList<QWidget*>{logo, brand, run_, stop_, reset_, solution_}) {
        row_->addWidget(part);
    }
    row_->addSpacing(12);
    row_->addWidget(reason_, 1);
    row_->addSpacing(4);
    row_->addWidget(engine_);

    connect(run_, &QPushButton::clicked, &workbench, &Workbench::run);
    connect(stop_, &QPushButton::clicked, &workbench, &Workbench::stop);
    connect(reset_, &QPushButton::clicked, &workbench, &Workbench::reset);
    connect(solution_, &QPushButton::clicked, &workbench, &Workbench::show_solution);
    connect(engine_->menu(), &QMenu::aboutToShow, this, &TopBar::list_options);
    connect(&workbench, &Workbench::state_changed, this, &TopBar::refresh);
    connect(&workbench.inspection(), &Inspection::changed, this, &TopBar::show_engine);
}

void TopBar::add_beside_run(QWidget* button) {
    row_->insertWidget(row_->indexOf(reset_), button);
}

void TopBar::add_at_right(QWidget* button) {
    row_->addWidget(button);
}

void TopBar::refresh() {
    const Document& document = workbench_.document();
    run_->setEnabled(workbench_.editable());
    stop_->setEnabled(workbench_.busy());
    reset_->setEnabled(workbench_.editable());
    solution_->setVisible(document.lesson && document.lesson->solution);
    solution_->setChecked(workbench_.solution_shown());
}

// It names what made the run on show, not what was asked for.
void TopBar::show_engine() {
    const Recording* recording = workbench_.inspection().recording();
    if (recording == nullptr) {
        engine_->setToolTip({});
        engine_->setText(tr("Engine"));
        reason_->set_text({});
        return;
    }
    const QString build =
        recording->build == BuildKind::optimised ? tr("optimised") : tr("as written (-G)");
    engine_->setText(
        plain_caption(message_text(engine_label(*recording))) + " · " + build +
        (recording->seed != 0 ? " · " + tr("schedule %1").arg(recording->seed) : QString()));
    reason_->set_text(recording->replay
                          ? tr("Read from a file: nothing runs now.")
                          : prose_text(explain::translated(recording->engine_reason)));
    engine_->setToolTip(reason_->toolTip());
}

void TopBar::list_options() {
    engine_->menu()->clear();
    list_engines();
    list_places();
    list_devices_and_builds();
}

void TopBar::add_heading(const QString& text) {
    engine_->menu()->addSeparator();
    QAction* heading = engine_->menu()->addAction(text);
    heading->setFont(text_font(11, QFont::Bold));
    heading->setEnabled(false);
}

void TopBar::offer(const QString& text, bool is_in_force, const std::function<void()>& choose) {
    QAction* action = engine_->menu()->addAction(plain_caption(text), this, choose);
    action->setCheckable(true);
    action->setChecked(is_in_force);
    action->setEnabled(workbench_.editable());
}

void TopBar::list_engines() {
    const RunOptions now = workbench_.options();
    const run::Destination there = workbench_.runs().destination();
    const auto offer_engine = [&](const QString& text, std::optional<Engine> engine,
                                  std::optional<std::uint32_t> gpu = {}) {
        const bool is_in_force = now.engine == Engine::sim
                                     ? engine == Engine::sim
                                     : gpu == there.gpu && (gpu || engine == now.engine);
        offer(text, is_in_force, [this, now, there, engine, gpu] {
            places_.choose({there.place, gpu});
            workbench_.set_options({engine, now.device, now.build});
        });
    };
    add_heading(tr("ENGINE"));
    offer_engine(tr("The GPU if one works, else the simulator"), std::nullopt);
    offer_engine(tr("GPU"), Engine::gpu);
    const std::vector<std::string>& gpus = places_.gpus();
    for (std::uint32_t gpu = 0; gpus.size() > 1 && gpu < gpus.size(); ++gpu) {
        offer_engine(tr("GPU %1: %2").arg(gpu).arg(qt_text(gpus[gpu])), Engine::gpu, gpu);
    }
    offer_engine(tr("Simulator"), Engine::sim);
}

void TopBar::list_places() {
    add_heading(tr("WHERE"));
    const remote::Place& now = workbench_.runs().destination().place;
    for (const remote::Place& place : places_.all()) {
        offer(place_text(place), place.host == now.host && place.is_here() == now.is_here(),
              [this, place] { places_.choose({place}); });
    }
    engine_->menu()->addAction(tr("Lab Settings…"), this,
                               [this] { places_.open_settings(window()); });
}

void TopBar::list_devices_and_builds() {
    const RunOptions now = workbench_.options();
    const auto offer_options = [&](const QString& text, const std::string& device,
                                   BuildKind build) {
        offer(text, device == now.device && build == now.build,
              [this, options = RunOptions{now.engine, device, build}] {
                  workbench_.set_options(options);
              });
    };
    add_heading(tr("DEVICE"));
    offer_options(tr("The engine's own"), "", now.build);
    try {
        for (const DeviceProfile& profile : run::load_profiles()) {
            offer_options(qt_text(profile.name), profile.id, now.build);
        }
    } catch (const InputError& error) {
        emit workbench_.notice(message_text(error.what()));
    }
    add_heading(tr("BUILD"));
    offer_options(tr("Optimised, as plain nvcc"), now.device, BuildKind::optimised);
    offer_options(tr("As written (-G)"), now.device, BuildKind::as_written);
}

} // namespace warpglass::gui

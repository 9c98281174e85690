#include "app/gui/experiments/sweep_page.h"

#include "app/gui/common/text.h"
#include "app/gui/parameters/slider_scale.h"
#include "core/base/errors.h"
#include "core/source/parameters.h"

#include <algorithm>
#include <cmath>

namespace warpglass::gui {
namespace {

using SweepMeasure = SweepChart::Measure;

QLineEdit* make_range_field(const char* name, const QString& accessible_name) {
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setAccessibleName(accessible_name);
    field->setProperty("role", "code");
    field->setMinimumWidth(48);
    field->setMaximumWidth(92);
    return field;
}

double number_in(const QLineEdit& field) {
    bool valid = false;
    const double number = typed_number(field.text()).toDouble(&valid);
    if (!valid) {
        throw InputError(SweepPage::tr("“%1” is not a number.").arg(field.text()).toStdString());
    }
    return number;
}

} // namespace

SweepPage::SweepPage(Workbench& workbench, std::shared_ptr<run::Runner> runner)
    : ExperimentPage(workbench, std::move(runner), "sweep", tr("Sweep")), parameter_(new QComboBox),
      first_(make_range_field("sweep_first", tr("First value"))),
      last_(make_range_field("sweep_last", tr("Last value"))),
      logarithmic_(new QCheckBox(tr("log"))), measure_(new QComboBox), chart_(new SweepChart),
      load_working_(make_button("load_working", {})),
      load_failing_(make_button("load_failing", {})) {
    parameter_->setObjectName("sweep_parameter");
    parameter_->setAccessibleName(tr("Parameter"));
    parameter_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    logarithmic_->setAccessibleName(tr("Logarithmic"));
    logarithmic_->setToolTip(tr("Each value is a fixed multiple of the one before"));
    measure_->setObjectName("sweep_measure");
    measure_->setAccessibleName(tr("What to plot"));
    measure_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    load_failing_->setProperty("role", "offer");
    lay_out({parameter_, make_label("muted", tr("from")), first_, make_label("muted", tr("to")),
             last_, logarithmic_, measure_},
            chart_, {load_working_, load_failing_});

    connect(&workbench, &Workbench::files_changed, this, &SweepPage::list_parameters);
    connect(&workbench.inspection(), &Inspection::changed, this, &SweepPage::offer_measures);
    connect(parameter_, &QComboBox::currentTextChanged, this, &SweepPage::suggest_range);
    connect(chart_, &SweepChart::value_chosen, this, &SweepPage::load);
    connect(measure_, &QComboBox::activated, this, [this] {
        chart_->set_measure(static_cast<SweepMeasure>(measure_->currentData().toInt()));
    });
    for (QPushButton* button : {load_working_, load_failing_}) {
        connect(button, &QPushButton::clicked, this, [this, button] {
            if (const std::optional<experiment::Boundary>& boundary = chart_->sweep().boundary) {
                load(button == load_failing_ ? boundary->fails : boundary->works);
            }
        });
    }
}

void SweepPage::start_over() {
    swept_.clear();
    chart_->show_nothing({});
    parameter_->clear();
    measure_->clear();
    list_parameters();
    show_sweep({});
    say({});
}

void SweepPage::list_parameters() {
    QStringList names;
    for (const source::Parameter& parameter : source::find_parameters(workbench().files())) {
        names << qt_text(parameter.name);
    }
    const QString before = parameter_->currentText();
    {
        const QSignalBlocker quiet(parameter_);
        parameter_->clear();
        parameter_->addItems(names);
        parameter_->setCurrentText(before);
    }
    if (parameter_->currentText() != before) {
        suggest_range();
    }
    if (swept_.empty()) {
        chart_->show_nothing(
            names.isEmpty()
                ? tr("This program has no parameter. A number at file scope, such as int n = 100;, "
                     "is one.")
                : tr("A sweep runs the program at a dozen values of one parameter, and then closes "
                     "in on the value where it starts to fail."));
    }
}

void SweepPage::suggest_range() {
    const std::vector<source::Parameter> parameters = source::find_parameters(workbench().files());
    const std::string name = parameter_->currentText().toStdString();
    const auto parameter = std::ranges::find(parameters, name, &source::Parameter::name);
    if (parameter == parameters.end()) {
        return;
    }
    lesson::Control control = guessed_control(*parameter);
    if (const auto& lesson = workbench().document().lesson) {
        const auto own = std::ranges::find(lesson->controls, name, &lesson::Control::name);
        control = own != lesson->controls.end() ? *own : control;
    }
    step_ = is_floating(parameter->type) ? 0 : std::max(1.0, std::round(control.step));
    first_->setText(qt_text(experiment::sweep_text(control.minimum)));
    last_->setText(qt_text(experiment::sweep_text(control.maximum)));
    logarithmic_->setChecked(control.scale == lesson::Control::Scale::logarithmic);
}

// Only what the run on show, or the sweep, has: the simulator gives no times.
void SweepPage::offer_measures() {
    const Recording* recording = workbench().inspection().recording();
    bool compared = recording != nullptr && !recording->outputs.empty();
    bool timed = recording != nullptr && recording->engine == Engine::gpu;
    for (const experiment::SweepPoint& point : chart_->sweep().points) {
        compared |= point.outcome.wrong.has_value();
        timed |= point.outcome.gpu_milliseconds.has_value();
    }
    const QVariant chosen = measure_->count() > 1 ? measure_->currentData() : QVariant();
    measure_->clear();
    if (compared) {
        measure_->addItem(tr("Wrong values"), static_cast<int>(SweepMeasure::wrong_values));
    }
    measure_->addItem(tr("Mistakes"), static_cast<int>(SweepMeasure::mistakes));
    if (timed) {
        measure_->addItem(tr("GPU time"), static_cast<int>(SweepMeasure::gpu_time));
    }
    measure_->setToolTip(timed ? tr("What to plot") : tr("What to plot. Times need a GPU."));
    measure_->setCurrentIndex(std::max(0, measure_->findData(chosen)));
    chart_->set_measure(static_cast<SweepMeasure>(measure_->currentData().toInt()));
}

experiment::SweepRange SweepPage::chosen_range() const {
    const double first = number_in(*first_);
    return {step_ > 0 ? std::ceil(first) : first, number_in(*last_), step_,
            logarithmic_->isChecked()};
}

void SweepPage::start() {
    if (parameter_->count() == 0) {
        throw InputError(tr("There is no parameter to sweep.").toStdString());
    }
    const std::string name = parameter_->currentText().toStdString();
    const experiment::SweepRange range = chosen_range();
    const std::vector<double> values = experiment::sweep_values(range);
    const experiment::Subject subject = workbench().subject();
    for (const double end : {values.front(), values.back()}) {
        std::ignore = subject.with_parameter(name, end); // which throws if it does not fit the type
    }
    swept_ = name;
    chart_->show_range(qt_text(name), range);
    show_sweep({});
    const auto sweep = [this, name, range, subject, runner = runner(),
                        background = &work()](const std::stop_token& stop) {
        const auto run_at = [&](double value) {
            background->tell(stop, [this, value] { say(tr("Running %1…").arg(setting(value))); });
            experiment::Outcome outcome;
            experiment::run_briefly(
                *runner, experiment::request_for(subject.with_parameter(name, value), stop), stop,
                [&](const Recording& recording) { outcome = experiment::outcome_of(recording); });
            return outcome;
        };
        return experiment::sweep(range, run_at, stop, [&](const experiment::Sweep& so_far) {
            background->tell(stop, [this, so_far] { show_sweep(so_far); });
        });
    };
    work().start(sweep, [this](const experiment::Sweep& whole) {
        show_sweep(whole);
        conclude(false);
    });
}

void SweepPage::show_sweep(const experiment::Sweep& sweep) {
    chart_->show_sweep(sweep);
    load_working_->hide();
    load_failing_->hide();
    offer_measures();
}

QString SweepPage::setting(double value) const {
    return qt_text(swept_ + " = " + experiment::sweep_text(value));
}

QString SweepPage::boundary_sentence(const experiment::Boundary& boundary) const {
    const QString works = setting(boundary.works);
    const QString fails = setting(boundary.fails);
    QString sentence = tr("It works at %1, and fails at %2.").arg(works, fails);
    if (boundary.mistake) {
        const bool named = workbench().inspection().disclosure().tells(*boundary.mistake);
        sentence =
            tr("The checks find %1 at %2, and not at %3.")
                .arg(named ? "“" + qt_text(name_of(*boundary.mistake)) + "”" : tr("a mistake"),
                     fails, works);
    }
    if (!boundary.exact) {
        sentence += ' ' + tr("The values between them are not settled.");
    }
    return boundary.only ? sentence
                         : sentence + ' ' + tr("It changes again elsewhere in this range.");
}

QString SweepPage::uniform_sentence() const {
    const std::vector<experiment::SweepPoint>& points = chart_->sweep().points;
    const auto count_of = [&](experiment::Result result) {
        return static_cast<std::size_t>(std::ranges::count_if(
            points, [result](const auto& point) { return point.outcome.result == result; }));
    };
    if (count_of(experiment::Result::fails) == points.size()) {
        return tr("It fails at all %1 values that were tried.").arg(points.size());
    }
    if (count_of(experiment::Result::works) != points.size()) {
        return tr("%1 of %2 runs hit a limit or could not run, so they decide nothing.")
            .arg(count_of(experiment::Result::undecided))
            .arg(points.size());
    }
    return (points.front().outcome.wrong
                ? tr("It gives the right results at all %1 values that were tried.")
                : tr("It runs to its end at all %1 values that were tried. Nothing is expected of "
                     "it, so its results were not compared."))
        .arg(points.size());
}

void SweepPage::conclude(bool stopped) {
    const std::optional<experiment::Boundary>& boundary = chart_->sweep().boundary;
    if (!boundary) {
        say(stopped ? tr("Stopped.") : uniform_sentence());
        return;
    }
    say(boundary_sentence(*boundary));
    load_working_->setText(tr("Load %1").arg(qt_text(experiment::sweep_text(boundary->works))));
    load_failing_->setText(tr("Load %1").arg(qt_text(experiment::sweep_text(boundary->fails))));
    load_working_->show();
    load_failing_->show();
}

void SweepPage::load(double value) {
    try {
        workbench().set_parameter(swept_, experiment::sweep_text(value));
        workbench().run();
    } catch (const InputError& error) {
        say(message_text(error.what()), true);
    }
}

} // namespace warpglass::gui

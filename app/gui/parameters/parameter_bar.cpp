#include "app/gui/parameters/parameter_bar.h"

#include "app/gui/common/text.h"
#include "app/gui/parameters/slider_scale.h"
#include "app/gui/theme/theme.h"
#include "core/base/errors.h"

#include <QLineEdit>
#include <QMenu>
#include <QSlider>
#include <QToolTip>

namespace warpglass::gui {

constexpr int widest_preset = 220;

class ParameterControl : public QWidget {
public:
    ParameterControl(Workbench& workbench, const lesson::Control& control, bool whole)
        : workbench_(workbench), name_(control.name), scale_(control, whole), whole_(whole),
          label_(make_label("code", qt_text(name_))), slider_(new QSlider(Qt::Horizontal)),
          field_(new QLineEdit) {
        const QString name = qt_text(name_);
        const QString label = control.label.empty() ? name : qt_text(control.label);
        setToolTip(plain_tip(label));
        slider_->setObjectName("slider_" + name);
        slider_->setAccessibleName(label);
        slider_->setRange(0, scale_.last_position());
        slider_->setPageStep(8);
        slider_->setMinimumWidth(48);
        field_->setObjectName("field_" + name);
        field_->setAccessibleName(label);
        field_->setProperty("role", "code");
        field_->setAlignment(Qt::AlignCenter);
        const auto digits = static_cast<int>(QString::number(control.maximum, 'f', 0).size());
        field_->setFixedWidth(20 + 8 * std::clamp(whole ? digits : 7, 3, 10));
        auto* row = new QHBoxLayout(this);
        row->setContentsMargins({});
        row->addWidget(label_);
        row->addWidget(slider_, 1);
        row->addWidget(field_);
        connect(slider_, &QSlider::valueChanged, this, [this](int position) {
            const double value = scale_.value_at(position);
            set(whole_ ? QString::number(value, 'f', 0) : QString::number(value, 'g', 7));
        });
        connect(field_, &QLineEdit::editingFinished, this, [this] {
            if (field_->isModified()) {
                set(typed_number(field_->text()));
            }
        });
    }

    [[nodiscard]] const std::string& name() const { return name_; }

    [[nodiscard]] int name_width() const {
        return label_->fontMetrics().horizontalAdvance(label_->text());
    }
    [[nodiscard]] int least_width_after_name() const {
        return slider_->minimumWidth() + field_->width() + 2 * layout()->spacing();
    }
    void set_name_width(int width) { label_->setMinimumWidth(width); }

    // Null while the source has no such parameter.
    void show_value(const source::Parameter* parameter) {
        setEnabled(parameter != nullptr && workbench_.editable());
        if (parameter != nullptr) {
            const QSignalBlocker quiet(slider_);
            slider_->setValue(scale_.position_near(parameter->number()));
            field_->setText(qt_text(parameter->text()));
            field_->setCursorPosition(0);
            set_tone(field_, "");
        }
    }

private:
    void set(const QString& value) {
        try {
            workbench_.set_parameter(name_, value.toStdString());
            set_tone(field_, "");
        } catch (const InputError& error) {
            set_tone(field_, "wrong");
            field_->setAccessibleDescription(message_text(error.what()));
            QToolTip::showText(field_->mapToGlobal(field_->rect().bottomLeft()),
                               plain_tip(message_text(error.what())), field_);
        }
    }

    Workbench& workbench_;
    std::string name_;
    SliderScale scale_;
    bool whole_;
    QLabel* label_;
    QSlider* slider_;
    QLineEdit* field_;
};

namespace {

// Of each column, when the controls are dealt out to so many.
std::vector<int> widest_of(const std::vector<ParameterControl*>& controls, int columns,
                           int (ParameterControl::*width)() const) {
    std::vector<int> widths(columns);
    for (std::size_t index = 0; index < controls.size(); ++index) {
        controls[index]->ensurePolished();
        widths[index % columns] = std::max(widths[index % columns], (controls[index]->*width)());
    }
    return widths;
}

int least_width_in(const std::vector<ParameterControl*>& controls, int columns, int spacing) {
    int total = columns * spacing;
    for (const auto part :
         {&ParameterControl::name_width, &ParameterControl::least_width_after_name}) {
        for (const int width : widest_of(controls, columns, part)) {
            total += width;
        }
    }
    return total;
}

} // namespace

ParameterBar::ParameterBar(Workbench& workbench)
    : Card(tr("Parameters")), workbench_(workbench), scroller_(new QScrollArea),
      grid_(new QGridLayout), presets_(make_button("presets", {})) {
    auto* rows = new QWidget;
    rows->setObjectName("parameter_rows");
    rows->setLayout(grid_);
    grid_->setContentsMargins({});
    grid_->setHorizontalSpacing(18);
    grid_->setVerticalSpacing(4);
    scroller_->setWidget(rows);
    scroller_->setWidgetResizable(true);
    scroller_->setFocusPolicy(Qt::NoFocus);
    scroller_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    presets_->setProperty("role", "menu");

    presets_->setMenu(new QMenu(this));
    presets_->menu()->setToolTipsVisible(true);
    auto* row = new QHBoxLayout;
    row->setSpacing(18);
    row->addWidget(scroller_, 1);
    row->addWidget(presets_);
    column()->addLayout(row);

    connect(&workbench, &Workbench::opened, this, &ParameterBar::start_over);
    connect(&workbench, &Workbench::files_changed, this, &ParameterBar::show_values);
    connect(&workbench, &Workbench::state_changed, this, &ParameterBar::show_preset);
}

void ParameterBar::start_over() {
    qDeleteAll(std::exchange(controls_, {}));
    presets_->menu()->clear();
    if (const std::shared_ptr<const lesson::Lesson>& lesson = workbench_.document().lesson) {
        const std::vector<source::Parameter> opening = source::find_parameters(lesson->start.files);
        for (const lesson::Control& control : lesson->controls) {
            const auto found = std::ranges::find(opening, control.name, &source::Parameter::name);
            if (found != opening.end()) {
                add_control(control, *found);
            }
        }
        for (const lesson::Preset& preset : lesson->presets) {
            QAction* action = presets_->menu()->addAction(plain_caption(qt_text(preset.name)));
            action->setToolTip(plain_tip(qt_text(preset.note)));
            connect(action, &QAction::triggered, this, [this, preset] {
                try {
                    workbench_.choose_preset(preset);
                } catch (const InputError& error) {
                    emit workbench_.notice(message_text(error.what()));
                }
            });
        }
    }
    // One width for all of them, so that choosing one moves no slider.
    const QFontMetrics metrics(text_font(13, QFont::DemiBold));
    int widest = metrics.horizontalAdvance(tr("Presets"));
    for (const QAction* action : presets_->menu()->actions()) {
        widest = std::max(widest, metrics.horizontalAdvance(action->iconText()));
    }
    presets_->setFixedWidth(std::min(widest, widest_preset) + 56);
    presets_->setVisible(!presets_->menu()->isEmpty());
    show_values();
}

void ParameterBar::add_control(const lesson::Control& control, const source::Parameter& parameter) {
    controls_.push_back(new ParameterControl(workbench_, control, !is_floating(parameter.type)));
}

void ParameterBar::show_values() {
    constexpr std::size_t most_controls = 64;
    const std::vector<source::Parameter> parameters = source::find_parameters(workbench_.files());
    const auto parameter_of = [&](const ParameterControl* control) {
        const auto found = std::ranges::find(parameters, control->name(), &source::Parameter::name);
        return found != parameters.end() ? &*found : nullptr;
    };
    // A lesson's controls are fixed. Those of any other program come and go with its text.
    if (!workbench_.document().lesson) {
        std::erase_if(controls_, [&](ParameterControl* control) {
            const bool gone = parameter_of(control) == nullptr;
            if (gone) {
                delete control;
            }
            return gone;
        });
        for (const source::Parameter& parameter : parameters) {
            if (controls_.size() < most_controls &&
                std::ranges::count(controls_, parameter.name, &ParameterControl::name) == 0) {
                add_control(guessed_control(parameter), parameter);
            }
        }
    }
    for (ParameterControl* control : controls_) {
        control->show_value(parameter_of(control));
    }
    arrange();
    set_wanted(wanted_);
}

void ParameterBar::set_wanted(bool wanted) {
    wanted_ = wanted;
    setVisible(wanted && (!controls_.empty() || !presets_->isHidden()));
}

void ParameterBar::arrange() {
    constexpr int row_height = 32;
    constexpr int most_rows_in_view = 2;
    const auto count = static_cast<int>(controls_.size());
    constexpr int margins_and_scroll_bar = 36;
    const int room =
        width() - margins_and_scroll_bar - (presets_->isHidden() ? 0 : presets_->width());
    int rows = 1;
    int columns = std::max(count, 1);
    while (columns > 1 && least_width_in(controls_, columns, grid_->horizontalSpacing()) > room) {
        ++rows;
        columns = (count + rows - 1) / rows;
    }
    const std::vector<int> name_widths =
        widest_of(controls_, columns, &ParameterControl::name_width);
    for (int index = 0; index < count; ++index) {
        controls_[index]->set_name_width(name_widths[index % columns]);
        if (const QLayoutItem* placed = grid_->itemAtPosition(index / columns, index % columns);
            placed == nullptr || placed->widget() != controls_[index]) {
            grid_->removeWidget(controls_[index]);
            grid_->addWidget(controls_[index], index / columns, index % columns);
        }
    }
    scroller_->setFixedHeight(std::min(rows, most_rows_in_view) * row_height - 2);
}

void ParameterBar::show_preset() {
    const lesson::Preset* preset = workbench_.preset();
    const QString text = preset != nullptr ? qt_text(preset->name) : tr("Presets");
    presets_->setText(
        plain_caption(presets_->fontMetrics().elidedText(text, Qt::ElideRight, widest_preset)));
    presets_->setAccessibleName(tr("Preset: %1").arg(preset != nullptr ? text : tr("none")));
    presets_->setToolTip(preset != nullptr ? plain_tip(qt_text(preset->note)) : QString());
}

void ParameterBar::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

} // namespace warpglass::gui

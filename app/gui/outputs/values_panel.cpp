#include "app/gui/outputs/values_panel.h"

#include "app/gui/common/text.h"

namespace warpglass::gui {
namespace {

std::size_t wrong_count(const ValueSeries& series) {
    return series.output != nullptr ? series.output->wrong_indices.size() : 0;
}

// What the program last copied back is most likely its result.
std::optional<BufferId> last_copied_out(const Recording& recording) {
    const auto found =
        std::find_if(recording.calls.rbegin(), recording.calls.rend(), [](const ApiCall& call) {
            return call.kind == ApiCall::Kind::copy_out && call.buffer;
        });
    return found != recording.calls.rend() ? found->buffer : std::nullopt;
}

} // namespace

ValuesPanel::ValuesPanel(Inspection& inspection)
    : Card(tr("Values")), inspection_(inspection), view_(new ValuesView(inspection)),
      chooser_(make_chooser("buffer_chooser", tr("Buffer"))),
      key_(new ElidedLabel("caption", ElidedLabel::Overflow::vanish)),
      tally_(new ElidedLabel("caption")), expect_(new QToolButton), next_wrong_(new QToolButton) {
    expect_->setObjectName("expect");
    expect_->setText(tr("Expect…"));
    expect_->setToolTip(tr("Say what this buffer should hold"));
    next_wrong_->setObjectName("next_wrong");
    next_wrong_->setText(tr("Next wrong"));
    next_wrong_->setToolTip(tr("Go to the next wrong value (F8)"));
    key_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    key_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* header = new QHBoxLayout;
    header->addWidget(make_optional_heading(tr("Values")));
    header->addWidget(chooser_);
    header->addStretch();
    header->addWidget(expect_);
    auto* footer = new QHBoxLayout;
    footer->addWidget(tally_);
    footer->addWidget(key_, 1);
    footer->addWidget(next_wrong_);
    column()->addLayout(header);
    column()->addWidget(view_, 1);
    column()->addLayout(footer);

    connect(&inspection, &Inspection::changed, this, &ValuesPanel::reload);
    connect(&inspection, &Inspection::selection_changed, this, &ValuesPanel::follow_selection);
    connect(chooser_, &QComboBox::activated, this, [this](int index) {
        chosen_ = all_.at(index).name;
        show_series(index);
    });
    connect(next_wrong_, &QToolButton::clicked, this, [this] { view_->go_to_wrong(false); });
    connect(expect_, &QToolButton::clicked, this, &ValuesPanel::expectation_wanted);
    reload();
}

void ValuesPanel::set_expectations_editable(bool editable) {
    expect_->setVisible(editable);
}

void ValuesPanel::reload() {
    const Recording* recording = inspection_.recording();
    if (recording == nullptr) {
        chosen_.clear();
    }
    all_ = recording != nullptr ? series_of(*recording) : std::vector<ValueSeries>();
    QStringList titles;
    for (const ValueSeries& series : all_) {
        titles << (series.type.isEmpty() ? series.name : series.name + ": " + series.type);
    }
    const int index = series_to_open();
    fill_chooser(chooser_, titles, index);
    expect_->setEnabled(!all_.empty());
    show_series(index);
}

int ValuesPanel::series_to_open() const {
    if (all_.empty()) {
        return -1;
    }
    const std::optional<BufferId> result = last_copied_out(*inspection_.recording());
    const auto rank = [&](const ValueSeries& series) {
        return std::tuple(series.name == chosen_, wrong_count(series) > 0, series.output != nullptr,
                          result && series.buffer == result);
    };
    return static_cast<int>(std::ranges::max_element(all_, {}, rank) - all_.begin());
}

void ValuesPanel::follow_selection() {
    const SelectedElement* element = inspection_.element();
    if (element == nullptr || view_->series().buffer == element->buffer) {
        return;
    }
    const auto found =
        std::ranges::find(all_, std::optional(element->buffer), &ValueSeries::buffer);
    if (found != all_.end()) {
        chosen_ = found->name;
        chooser_->setCurrentIndex(static_cast<int>(found - all_.begin()));
        show_series(chooser_->currentIndex());
    }
}

void ValuesPanel::show_series(int index) {
    const ValueSeries series = index < 0 ? ValueSeries{} : all_.at(index);
    const Recording* recording = inspection_.recording();
    QString why_empty = series.remark;
    if (recording == nullptr || recording->status == Status::compile_error) {
        why_empty = tr("The values appear here once the program has run.");
    } else if (why_empty.isEmpty()) {
        why_empty = tr("No device memory was recorded.");
    }
    view_->show_series(series, why_empty);

    const std::size_t wrong = wrong_count(series);
    next_wrong_->setVisible(wrong > 0);
    if (series.count == 0) {
        tally_->set_text({});
    } else if (series.output == nullptr) {
        tally_->set_text(series.remark.isEmpty() ? tr("final contents") : series.remark);
    } else {
        tally_->set_text(wrong == 0 ? tr("all right") : tr("%1 wrong").arg(count_text(wrong)));
    }
    key_->set_text(series.output != nullptr ? tr("actual over expected") : QString());
}

} // namespace warpglass::gui

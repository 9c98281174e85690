#include "app/gui/details/timeline_strip.h"

#include "app/gui/common/text.h"
#include "app/gui/explore/step_menu.h"
#include "app/gui/theme/theme.h"

#include <QScrollBar>
#include <QStyledItemDelegate>

namespace warpglass::gui {
namespace {

constexpr int most_calls_shown = 300;
// Most captions fit in this, so the calls beside them stay put from step to step.
constexpr int least_strip_caption_width = 175;

// The call at the strip's end is shortened, rather than cut through a letter.
class CallsThatFit : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        constexpr int narrowest = 28;
        QStyleOptionViewItem fitted = option;
        fitted.rect.setRight(std::min(option.rect.right(), option.widget->width() - 3));
        if (fitted.rect.width() >= std::min(narrowest, option.rect.width())) {
            QStyledItemDelegate::paint(painter, fitted, index);
        }
    }
};

} // namespace

TimelineStrip::TimelineStrip(Inspection& inspection)
    : inspection_(inspection), calls_(new QListWidget), caption_(new ElidedLabel("")) {
    calls_->setObjectName("timeline_calls");
    calls_->setAccessibleName(tr("CUDA calls, in order"));
    calls_->setFlow(QListView::LeftToRight);
    calls_->setSpacing(2);
    calls_->setItemDelegate(new CallsThatFit(calls_));
    calls_->setIconSize({12, 12});
    calls_->setFixedHeight(32);
    calls_->setHorizontalScrollMode(QListView::ScrollPerItem);
    calls_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    calls_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    caption_->setObjectName("strip_moment");
    caption_->setMinimumWidth(least_strip_caption_width);
    caption_->hide();
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(caption_);
    row->addWidget(calls_, 1);
    calls_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(
        calls_->horizontalScrollBar(), &QScrollBar::rangeChanged, this,
        [this] { calls_->scrollTo(calls_->currentIndex()); }, Qt::QueuedConnection);
    connect(&inspection, &Inspection::changed, this, &TimelineStrip::refresh);
    connect(&inspection, &Inspection::launch_changed, this, &TimelineStrip::mark_call);
    connect(&inspection, &Inspection::moment_changed, this, &TimelineStrip::mark_call);
}

void TimelineStrip::attach(Playback& playback, const StepMenu& menu) {
    static_cast<QHBoxLayout*>(layout())->insertWidget(0, menu.make_buttons());
    setTabOrder(layout()->itemAt(0)->widget(), calls_);
    const auto go_to_call = [&playback](const QListWidgetItem* item) {
        playback.go_to(inspect::Moment{item->data(Qt::UserRole).toUInt()});
    };
    connect(calls_, &QListWidget::itemClicked, &playback, go_to_call);
    connect(calls_, &QListWidget::itemActivated, &playback, go_to_call);
}

void TimelineStrip::refresh() {
    calls_->clear();
    const Recording* recording = inspection_.recording();
    std::size_t left_out = 0;
    for (std::uint32_t index = 0; recording != nullptr && index < recording->calls.size();
         ++index) {
        const ApiCall& call = recording->calls[index];
        if (!inspect::is_worth_a_stop(call) || calls_->count() == most_calls_shown) {
            left_out += inspect::is_worth_a_stop(call) ? 1 : 0;
            continue;
        }
        auto* item = new QListWidgetItem(call_caption(*recording, call), calls_);
        item->setData(Qt::UserRole, index);
        QString tip = qt_text(call.name);
        if (call.line.known()) {
            tip += ", " + line_name(*recording, call.line);
        }
        if (call.error != CudaError::success && inspection_.revealed()) {
            item->setIcon(tinted_icon("cross", theme().wrong));
            tip += '\n' + qt_text(call.error_name);
        }
        item->setToolTip(plain_tip(tip));
    }
    if (left_out != 0) {
        (new QListWidgetItem(tr("%1 more").arg(count_text(left_out)), calls_))->setFlags({});
    }
    mark_call();
}

// That of the moment, or else that of the launch on show.
void TimelineStrip::mark_call() {
    const std::optional<inspect::Moment>& moment = inspection_.moment();
    caption_->setVisible(moment.has_value());
    // The marked call names the kernel already.
    const QString caption = moment_caption(inspection_);
    caption_->set_text(moment && moment->launch ? caption.section(": ", -1) : caption);
    calls_->setCurrentRow(-1);
    if (!moment && inspection_.launch() == nullptr) {
        return;
    }
    const std::uint32_t call =
        moment ? moment->call : inspection_.timeline()->call_of(inspection_.launch_id());
    for (int row = 0; row < std::min(calls_->count(), most_calls_shown); ++row) {
        if (calls_->item(row)->data(Qt::UserRole).toUInt() == call) {
            calls_->setCurrentRow(row);
        }
    }
}

} // namespace warpglass::gui

#include "app/gui/details/timeline_strip.h"

#include "app/gui/common/text.h"
#include "app/gui/theme/theme.h"

#include <QLocale>

namespace warpglass::gui {
namespace {

constexpr std::size_t most_calls_shown = 300;

QString call_caption(const Recording& recording, const ApiCall& call) {
    const QString buffer =
        call.buffer ? qt_text(recording.buffers.at(*call.buffer).name) : QString();
    const QString size = QLocale().formattedDataSize(static_cast<qint64>(call.bytes), 1);
    switch (call.kind) {
    case ApiCall::Kind::allocate:
        return TimelineStrip::tr("allocate %1").arg(buffer);
    case ApiCall::Kind::free:
        return TimelineStrip::tr("free %1").arg(buffer);
    case ApiCall::Kind::copy_in:
        return TimelineStrip::tr("copy in, %1").arg(size);
    case ApiCall::Kind::copy_out:
        return TimelineStrip::tr("copy out, %1").arg(size);
    case ApiCall::Kind::copy:
        return TimelineStrip::tr("copy, %1").arg(size);
    case ApiCall::Kind::fill:
        return TimelineStrip::tr("fill %1").arg(buffer);
    case ApiCall::Kind::sync:
        return TimelineStrip::tr("wait");
    default:
        return qt_text(call.launch ? recording.launches.at(*call.launch).kernel : call.name)
            .left(40);
    }
}

} // namespace

TimelineStrip::TimelineStrip(Inspection& inspection) : inspection_(inspection) {
    setObjectName("timeline_calls");
    setAccessibleName(tr("CUDA calls, in order"));
    setFlow(LeftToRight);
    setSpacing(2);
    setIconSize({12, 12});
    setFixedHeight(32);
    setHorizontalScrollMode(ScrollPerPixel);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(&inspection, &Inspection::changed, this, &TimelineStrip::refresh);
    connect(&inspection, &Inspection::launch_changed, this, &TimelineStrip::mark_launch);
    connect(this, &QListWidget::itemClicked, this, &TimelineStrip::go_to_call);
    connect(this, &QListWidget::itemActivated, this, &TimelineStrip::go_to_call);
}

void TimelineStrip::refresh() {
    clear();
    const Recording* recording = inspection_.recording();
    const std::size_t calls = recording != nullptr ? recording->calls.size() : 0;
    for (std::size_t index = 0; index < std::min(calls, most_calls_shown); ++index) {
        const ApiCall& call = recording->calls[index];
        auto* item = new QListWidgetItem(call_caption(*recording, call).trimmed(), this);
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
    if (calls > most_calls_shown) {
        auto* rest =
            new QListWidgetItem(tr("%1 more").arg(count_text(calls - most_calls_shown)), this);
        rest->setFlags({});
    }
    mark_launch();
}

void TimelineStrip::mark_launch() {
    for (int row = 0; row < std::min<int>(count(), most_calls_shown); ++row) {
        const ApiCall& call = inspection_.recording()->calls[row];
        if (call.kind == ApiCall::Kind::launch && call.launch == inspection_.launch_id()) {
            setCurrentRow(row);
        }
    }
}

void TimelineStrip::go_to_call(const QListWidgetItem* item) {
    const ApiCall& call = inspection_.recording()->calls.at(row(item));
    inspection_.point_at(call.line);
    if (call.launch) {
        inspection_.show_launch(*call.launch);
    }
}

} // namespace warpglass::gui

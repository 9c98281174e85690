#include "app/gui/explore/playback.h"

#include "core/inspect/faults.h"

#include "app/gui/common/text.h"

#include <QLocale>

namespace warpglass::gui {

Playback::Playback(Workbench& workbench, QObject* parent)
    : QObject(parent), inspection_(workbench.inspection()) {
    constexpr int frame_milliseconds = 30;
    timer_.setInterval(frame_milliseconds);
    connect(&timer_, &QTimer::timeout, this, &Playback::play_on);
    // Whoever runs a program wants to see how it ends.
    connect(&workbench.runs(), &RunControl::started, this, [this](RunControl::Manner manner) {
        if (manner == RunControl::Manner::normal) {
            go_to(std::nullopt);
        }
    });
    connect(&workbench, &Workbench::opened, this, [this] { go_to(std::nullopt); });
    connect(
        &inspection_, &Inspection::changed, this,
        [this] {
            if (std::exchange(seeks_fault_, false) && has_fault()) {
                go_to_fault();
            }
        },
        Qt::QueuedConnection);
}

bool Playback::can_step() const {
    const Recording* recording = inspection_.recording();
    return recording != nullptr && (!recording->calls.empty() || !recording->launches.empty());
}

bool Playback::counts(const Finding& finding) const {
    return finding.severity != Severity::note && inspection_.disclosure().tells(finding.kind);
}

bool Playback::has_fault() const {
    return can_step() && std::ranges::any_of(inspection_.recording()->findings,
                                             [this](const Finding& each) { return counts(each); });
}

inspect::Attention Playback::attention() const {
    const SelectedThread* selected = inspection_.thread();
    return selected != nullptr ? inspect::Attention{selected->launch, selected->thread}
                               : inspect::Attention{inspection_.launch_id()};
}

void Playback::forward(inspect::Stride stride) {
    set_stride(stride);
    if (can_step()) {
        go_to(inspect::step_forward(*inspection_.timeline(), inspection_.moment(), stride,
                                    attention()));
    }
}

void Playback::back(inspect::Stride stride) {
    set_stride(stride);
    if (can_step()) {
        go_to(
            inspect::step_back(*inspection_.timeline(), inspection_.moment(), stride, attention()));
    }
}

void Playback::go_to(const std::optional<inspect::Moment>& moment) {
    set_playing(false);
    seeks_fault_ = false;
    inspection_.set_moment(moment);
}

void Playback::go_to_start() {
    if (can_step()) {
        go_to(inspect::first_moment(*inspection_.timeline()));
    }
}

void Playback::go_to_fault() {
    const std::optional<inspect::Fault> fault = inspect::first_fault(
        *inspection_.timeline(), [this](const Finding& finding) { return counts(finding); });
    if (!fault) {
        return;
    }
    go_to(fault->moment);
    if (fault->launch && fault->thread) {
        inspection_.select(SelectedThread{*fault->launch, *fault->thread});
    }
    inspection_.point_at(inspection_.recording()->findings[fault->finding].line);
    inspection_.want_detail(fault->lacking);
    seeks_fault_ = fault->lacking != Focus{} &&
                   inspection_.detail_status().state == DetailStatus::State::fetching;
}

void Playback::set_stride(inspect::Stride stride) {
    if (std::exchange(stride_, stride) != stride) {
        emit changed();
    }
}

void Playback::set_speed(double speed) {
    speed = std::clamp(speed, slowest, fastest);
    if (std::exchange(speed_, speed) != speed) {
        emit changed();
    }
}

void Playback::set_playing(bool playing) {
    if (playing == is_playing()) {
        return;
    }
    if (playing) {
        steps_owed_ = 1;
        clock_.start();
        timer_.start();
    } else {
        timer_.stop();
    }
    emit changed();
}

// At a high speed, a frame takes many steps and shows only the last.
void Playback::play_on() {
    constexpr double longest_frame_seconds = 0.25;
    steps_owed_ +=
        speed_ * std::min(static_cast<double>(clock_.restart()) / 1000, longest_frame_seconds);
    if (steps_owed_ < 1) {
        return;
    }
    const inspect::Attention launch{inspection_.launch_id()};
    std::optional<inspect::Moment> moment = inspection_.moment();
    do {
        moment = can_step()
                     ? inspect::step_forward(*inspection_.timeline(), moment, stride_, launch)
                     : std::nullopt;
    } while (--steps_owed_ >= 1 && moment);
    inspection_.set_moment(moment);
    set_playing(moment.has_value());
}

QString moment_caption(const Inspection& inspection) {
    const std::optional<inspect::Moment>& moment = inspection.moment();
    if (!moment) {
        return inspection.recording() != nullptr ? Playback::tr("The end of the run") : QString();
    }
    const Recording& recording = *inspection.recording();
    const SourceLine line = inspection.timeline()->line_at(*moment);
    const QString place = line.known() ? ", " + line_name(recording, line) : QString();
    if (!moment->launch) {
        return Playback::tr("After %1").arg(qt_text(recording.calls[moment->call].name)) + place;
    }
    const Launch& launch = recording.launches[*moment->launch];
    const inspect::Tick tick = inspection.timeline()->order(*moment->launch)->ticks()[moment->tick];
    const ThreadId first = thread_of(launch.shape, tick.warp, 0);
    const Dim3 grid = launch.shape.grid;
    return Playback::tr("%1: block %2, warp %3")
               .arg(qt_text(launch.kernel),
                    qt_text(position_text(grid.position_of(first.block), grid.rank())),
                    QString::number(first.warp())) +
           place + (launch.trace.simulated ? Playback::tr(" (from the simulator)") : QString());
}

QString call_caption(const Recording& recording, const ApiCall& call) {
    const QString buffer =
        call.buffer ? qt_text(recording.buffers.at(*call.buffer).name) : QString();
    const QString size = QLocale().formattedDataSize(static_cast<qint64>(call.bytes), 1);
    switch (call.kind) {
    case ApiCall::Kind::allocate:
        return Playback::tr("allocate %1").arg(buffer).trimmed();
    case ApiCall::Kind::free:
        return Playback::tr("free %1").arg(buffer).trimmed();
    case ApiCall::Kind::copy_in:
        return Playback::tr("copy in, %1").arg(size);
    case ApiCall::Kind::copy_out:
        return Playback::tr("copy out, %1").arg(size);
    case ApiCall::Kind::copy:
        return Playback::tr("copy, %1").arg(size);
    case ApiCall::Kind::fill:
        return Playback::tr("fill %1").arg(buffer).trimmed();
    case ApiCall::Kind::sync:
        return Playback::tr("wait");
    default:
        return qt_text(call.launch ? recording.launches.at(*call.launch).kernel : call.name)
            .left(40);
    }
}

} // namespace warpglass::gui

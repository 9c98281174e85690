#include "app/gui/details/links.h"

#include "app/gui/common/text.h"

namespace warpglass::gui {

QString line_link(const Recording& recording, SourceLine line) {
    return line.known()
               ? link_html(QString("line:%1/%2").arg(line.file).arg(line.line),
                           line_name(recording, line).toHtmlEscaped().replace(' ', "&nbsp;"))
               : QString();
}

QString thread_link(const Recording& recording, LaunchId launch, ThreadId thread) {
    return link_html(QString("thread:%1/%2/%3").arg(launch).arg(thread.block).arg(thread.thread),
                     thread_name(recording.launches[launch].shape, thread));
}

QString element_link(const Recording& recording, const Access& access) {
    QString place = code_html(qt_text(place_text(recording, access)));
    if (access.buffer >= recording.buffers.size()) {
        return place;
    }
    const Buffer& buffer = recording.buffers[access.buffer];
    if (access.offset < 0 || static_cast<std::uint64_t>(access.offset) >= buffer.bytes) {
        return place;
    }
    const auto size = static_cast<std::int64_t>(size_of(buffer.element.scalar));
    return link_html(
        QString("element:%1/%2/%3").arg(access.buffer).arg(access.offset / size * size).arg(size),
        place);
}

QString launch_link(const Recording& recording, LaunchId launch) {
    const Launch& target = recording.launches[launch];
    return link_html(QString("launch:%1").arg(launch),
                     code_html(launch_title(target.kernel, target.shape)));
}

void follow_link(Inspection& inspection, const QUrl& link) {
    const auto wide = [&](int index) {
        return link.path().section('/', index, index).toULongLong();
    };
    const auto narrow = [&](int index) { return static_cast<std::uint32_t>(wide(index)); };
    if (link.scheme() == "line") {
        inspection.point_at({narrow(0), narrow(1)});
    } else if (link.scheme() == "thread") {
        inspection.select(SelectedThread{narrow(0), {wide(1), narrow(2)}});
    } else if (link.scheme() == "element") {
        inspection.select(
            SelectedElement{narrow(0), static_cast<std::int64_t>(wide(1)), narrow(2)});
    } else if (link.scheme() == "launch") {
        inspection.show_launch(narrow(0));
    }
}

} // namespace warpglass::gui

// Links in the detail pages, each of which moves the one cursor.
#pragma once

#include "app/gui/state/inspection.h"

#include <QUrl>

namespace warpglass::gui {

// Each returns HTML.
[[nodiscard]] QString line_link(const Recording& recording, SourceLine line);
[[nodiscard]] QString thread_link(const Recording& recording, LaunchId launch, ThreadId thread);
[[nodiscard]] QString element_link(const Recording& recording, const Access& access);
[[nodiscard]] QString launch_link(const Recording& recording, LaunchId launch);

void follow_link(Inspection& inspection, const QUrl& link);

} // namespace warpglass::gui

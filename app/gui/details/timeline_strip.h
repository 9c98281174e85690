// The program's CUDA calls in their order. A click goes to the call's line, and to its launch.
#pragma once

#include "app/gui/state/inspection.h"

#include <QListWidget>

namespace warpglass::gui {

class TimelineStrip : public QListWidget {
    Q_OBJECT

public:
    explicit TimelineStrip(Inspection& inspection);

private:
    void refresh();
    void mark_launch();
    void go_to_call(const QListWidgetItem* item);

    Inspection& inspection_;
};

} // namespace warpglass::gui

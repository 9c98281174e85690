// How the run came out, in one sentence; and whether another is under way or due.
#pragma once

#include "app/gui/common/widgets.h"
#include "app/gui/state/workbench.h"

#include <QProgressBar>

namespace warpglass::gui {

class VerdictBar : public QFrame {
    Q_OBJECT

public:
    explicit VerdictBar(Workbench& workbench);

private:
    void show_verdict();
    void show_activity();
    void say(const char* tone, const QString& headline, const std::string& sentence);

    Workbench& workbench_;
    QLabel* mark_;
    QLabel* badge_;
    QLabel* headline_;
    QLabel* sentence_;
    QLabel* activity_;
    QProgressBar* progress_;
    QTimer patience_; // a quick run shows no progress, which would only flicker
    bool was_busy_ = false;
};

} // namespace warpglass::gui

// The lesson's text, a step at a time, with its hints.
#pragma once

#include "app/gui/common/widgets.h"
#include "app/gui/state/workbench.h"

namespace warpglass::gui {

// It hides itself outside a lesson.
class LessonPanel : public Card {
    Q_OBJECT

public:
    explicit LessonPanel(Workbench& workbench);

private:
    void refresh();
    void show_text(const LessonGuide& guide);
    void list_steps();
    void go_back();

    Workbench& workbench_;
    ElidedLabel* title_;
    Page* text_;
    QPushButton* steps_;
    QPushButton* hint_;
    QPushButton* back_;
    QPushButton* next_;
    QString markdown_; // on show
};

} // namespace warpglass::gui

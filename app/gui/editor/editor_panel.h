// The learner's code, and beside it the solution when asked for.
#pragma once

#include "app/gui/common/background.h"
#include "app/gui/common/widgets.h"
#include "app/gui/editor/find_bar.h"
#include "app/gui/editor/source_tabs.h"
#include "app/gui/state/workbench.h"
#include "core/picture/line_counts.h"

namespace warpglass::gui {

class EditorPanel : public Card {
    Q_OBJECT

public:
    explicit EditorPanel(Workbench& workbench);

    // The one with the focus, or else the learner's file on show; null if there is no file.
    [[nodiscard]] CodeEditor* current_editor() const;
    [[nodiscard]] int current_file() const { return mine_->currentIndex(); }
    void open_find();
    void find_next(bool backwards) { find_bar_->find_next(backwards); }
    // Of the launch on show, in the margin. None hides them.
    void show_counts(std::optional<picture::LineMeasure> measure);

signals:
    // The text cursor has come to a line of the run on show, which still reads as it did.
    void line_entered(warpglass::SourceLine line);

private:
    void load();
    void take_typing();
    void show_files();
    void show_solution();
    void show_run();
    void show_selection();
    void count_lines();
    [[nodiscard]] SourceTabs* tabs_of_run() const;

    Workbench& workbench_;
    SourceTabs* mine_;
    SourceTabs* solution_;
    QWidget* my_header_;
    QWidget* solution_side_;
    FindBar* find_bar_;
    bool typing_ = false;
    std::optional<picture::LineMeasure> measure_;
    Background counting_;
};

} // namespace warpglass::gui

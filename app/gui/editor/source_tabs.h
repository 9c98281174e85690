// The files of one program, each in an editor; with tabs if there are several.
#pragma once

#include "app/gui/editor/code_editor.h"
#include "app/gui/state/inspection.h"

#include <QTabWidget>

namespace warpglass::gui {

class SourceTabs : public QTabWidget {
    Q_OBJECT

public:
    explicit SourceTabs(const char* name);

    // Starts afresh, with nothing to undo.
    void load(const std::vector<SourceFile>& files, bool read_only);
    // Changes what differs, undoably.
    void change_to(const std::vector<SourceFile>& files);

    [[nodiscard]] std::vector<SourceFile> files() const;
    // Null if there is no such file.
    [[nodiscard]] CodeEditor* editor(int file) const;

    [[nodiscard]] bool is_unchanged(const Recording& recording, SourceLine line) const;

    // Null clears them. Only a line that still reads as it did in the run is marked.
    void show_findings(const Inspection* inspection);
    void show_selection(const Inspection* inspection);
    void show_moment(const Inspection* inspection);
    void show_counts(const Recording* recording,
                     const std::map<SourceLine, CodeEditor::Count>& counts);
    void go_to(SourceLine line);
    void point_at(SourceLine line);

signals:
    void typed();
    void line_entered(warpglass::SourceLine line); // by the text cursor

private:
    std::vector<std::string> names_;
    bool read_only_ = false;
    bool changing_ = false;
    SourceLine shown_fault_; // which has been scrolled to once
};

} // namespace warpglass::gui

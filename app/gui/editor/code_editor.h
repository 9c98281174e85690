// One source file, with findings under their lines and the selection's lines lit.
#pragma once

#include "core/recording/finding.h"

#include <Qsci/qsciscintilla.h>

#include <map>
#include <set>

namespace warpglass::gui {

// Lines count from 1.
class CodeEditor : public QsciScintilla {
    Q_OBJECT

public:
    struct Note {
        Severity severity = Severity::error;
        QString text;
    };

    CodeEditor(const QString& accessible_name, const std::string& text);

    [[nodiscard]] std::string contents() const;
    // One undoable step that touches only what differs, so the cursor and the view stay.
    void change_to(const std::string& text);

    void set_notes(const std::map<int, Note>& notes);
    // Each with a few words at the right, where there is room.
    void light_lines(const std::map<int, QString>& tags);
    void mark_differing(const std::set<int>& lines);
    void go_to_line(int line);

    [[nodiscard]] bool is_lit(int line) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void set_colors();
    void set_markers();
    void fit_margin();
    void write_notes();
    [[nodiscard]] int character_width() const;

    std::map<int, Note> notes_;   // by the handle of a marker, which moves with its line
    std::map<int, QString> tags_; // likewise
    int wrapped_at_ = 0;
};

} // namespace warpglass::gui

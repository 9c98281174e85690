// One source file, with findings under their lines and the selection's lines lit.
#pragma once

#include "core/recording/finding.h"

#include <Qsci/qsciscintilla.h>

#include <functional>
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

    struct Count {
        QString text;
        bool wasteful = false;
    };

    CodeEditor(const QString& accessible_name, const std::string& text);

    [[nodiscard]] std::string contents() const;
    // One undoable step that touches only what differs, so the cursor and the view stay.
    void change_to(const std::string& text);

    void set_notes(const std::map<int, Note>& notes);
    // Each with a few words at the right, where there is room.
    void light_lines(const std::map<int, QString>& tags);
    void mark_differing(const std::set<int>& lines);
    // In a margin that is there only while some line has one.
    void set_counts(const std::map<int, Count>& counts);
    // An arrow at the line that the time cursor is on; 0 for none.
    void set_current_line(int line);
    // Tints a line that another view speaks of, until the user moves the cursor; 0 for none.
    void point_at(int line);
    // Both keep the line in view through resizing, until the user scrolls or moves the cursor.
    void go_to_line(int line);
    void centre_on_line(int line);

    [[nodiscard]] bool is_lit(int line) const;
    [[nodiscard]] bool is_current(int line) const;
    [[nodiscard]] int pointed_line() const;
    [[nodiscard]] QString count_at(int line) const;

protected:
    void focusInEvent(QFocusEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    bool focusNextPrevChild(bool next) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void set_colors();
    void set_markers();
    void renew_colors();
    void fit_margin();
    void write_notes();
    void keep_place(const std::function<void()>& change);
    [[nodiscard]] int character_width() const;

    std::map<int, Note> notes_;   // by the handle of a marker, which moves with its line
    std::map<int, QString> tags_; // likewise
    int wrapped_at_ = 0;
    int wanted_line_ = 0;
    bool passing_through_ = false; // Tab brought the focus, and takes it on instead of indenting
};

} // namespace warpglass::gui

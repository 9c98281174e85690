#include "app/gui/editor/code_editor.h"

#include "app/gui/common/text.h"
#include "app/gui/editor/cuda_lexer.h"
#include "app/gui/theme/theme.h"

#include <QPainter>
#include <QRegularExpression>
#include <QScrollBar>
#include <Qsci/qscicommandset.h>

namespace warpglass::gui {
namespace {

enum EditorMarker : std::uint8_t {
    differing_marker,
    lit_marker,
    pointed_marker,
    differing_sign,
    fault_marker,
    note_marker,
    current_marker,
    current_underline,
};
enum EditorMargin : std::uint8_t { count_margin, number_margin, marker_margin };
// Past those of the lexer.
enum EditorStyle : std::uint8_t { fault_style = 200, note_style, count_style, wasteful_style };

bool is_continuation(const std::string& text, std::size_t at) {
    return at < text.size() && (static_cast<unsigned char>(text[at]) & 0xc0U) == 0x80U;
}

// Scintilla does not wrap an annotation.
QString wrapped_note(const QString& text, qsizetype columns) {
    QStringList lines{QString()};
    for (const QString& word : text.simplified().split(' ')) {
        if (!lines.back().isEmpty() && lines.back().size() + word.size() + 1 > columns) {
            lines << QString();
        }
        lines.back() += ' ' + word;
    }
    return lines.join(" \n") + ' ';
}

} // namespace

CodeEditor::CodeEditor(const QString& accessible_name, const std::string& text) {
    setAccessibleName(accessible_name);
    setFrameShape(QFrame::NoFrame);
    setMinimumSize(160, 80);
    setUtf8(true);
    setEolMode(EolUnix);
    setLexer(new CudaLexer(this));
    setMarginWidth(count_margin, 0);
    setAutoIndent(true);
    setIndentationsUseTabs(false);
    setIndentationWidth(2);
    setTabWidth(4);
    setBackspaceUnindents(true);
    setBraceMatching(StrictBraceMatch);
    setAutoCompletionSource(AcsAll);
    setAutoCompletionThreshold(3);
    setAnnotationDisplay(static_cast<AnnotationDisplay>(ANNOTATION_INDENTED));
    setExtraAscent(1);
    setExtraDescent(1);
    // Between spaces, a long call would be broken in the middle of a name.
    static const QRegularExpression long_word(R"(\S{48})");
    setWrapMode(qt_text(text).contains(long_word) ? WrapWord : WrapWhitespace);
    setWrapIndentMode(WrapIndentIndented);
    set_colors();
    set_markers();
    // Drawn straight onto the widget, its text stays text in an exported drawing.
    SendScintilla(SCI_SETBUFFEREDDRAW, false);
    // The window zooms the grid with these.
    for (const auto command : {QsciCommand::ZoomIn, QsciCommand::ZoomOut}) {
        standardCommands()->find(command)->setKey(0);
    }
    setText(qt_text(text));
    SendScintilla(SCI_EMPTYUNDOBUFFER);
    fit_margin();
    connect(this, &QsciScintilla::linesChanged, this, &CodeEditor::fit_margin);
    connect(this, &QsciScintillaBase::SCN_ZOOM, this, &CodeEditor::fit_margin);
    connect(verticalScrollBar(), &QScrollBar::actionTriggered, this, [this] { wanted_line_ = 0; });
    connect(this, &QsciScintilla::cursorPositionChanged, this, [this] {
        if (hasFocus()) {
            wanted_line_ = 0;
            point_at(0);
        }
    });
    on_theme_change(this, [this] {
        keep_place([this] {
            renew_colors();
            write_notes();
        });
    });
}

// Scintilla counts its place in rows, which wrapping and annotations add and take away.
void CodeEditor::keep_place(const std::function<void()>& change) {
    const long top =
        std::min<long>(SendScintilla(SCI_DOCLINEFROMVISIBLE, firstVisibleLine()), lines() - 1);
    const long within = firstVisibleLine() - SendScintilla(SCI_VISIBLEFROMDOCLINE, top);
    change();
    ensureLineVisible(static_cast<int>(top)); // which wraps the lines above it first
    setFirstVisibleLine(static_cast<int>(SendScintilla(SCI_VISIBLEFROMDOCLINE, top) + within));
}

void CodeEditor::renew_colors() {
    const QsciLexer* old = lexer();
    setLexer(new CudaLexer(this));
    delete old;
    set_colors();
    set_markers();
}

void CodeEditor::set_colors() {
    const Theme& colors = theme();
    setCaretForegroundColor(colors.text);
    setCaretWidth(2);
    setSelectionBackgroundColor(colors.accent_soft);
    resetSelectionForegroundColor();
    setMatchedBraceBackgroundColor(colors.accent_soft);
    setMatchedBraceForegroundColor(colors.accent);
    setUnmatchedBraceBackgroundColor(colors.card);
    setUnmatchedBraceForegroundColor(colors.wrong);
    setMarginsBackgroundColor(colors.card);
    setMarginsForegroundColor(colors.muted);
    setMarginsFont(lexer()->defaultFont());
    const auto set_style = [this](int style, const QColor& ink, const QColor& paper) {
        SendScintilla(SCI_STYLESETFORE, style, ink);
        SendScintilla(SCI_STYLESETBACK, style, paper);
        SendScintilla(SCI_STYLESETFONT, style, text_font(1).family().toUtf8().constData());
        SendScintilla(SCI_STYLESETSIZE, style, 9);
        SendScintilla(SCI_STYLESETWEIGHT, style, SC_WEIGHT_SEMIBOLD);
    };
    set_style(fault_style, colors.wrong, colors.wrong_soft);
    set_style(note_style, colors.muted, colors.window);
    set_style(count_style, colors.accent, colors.card);
    set_style(wasteful_style, colors.wrong, colors.wrong_soft);
}

void CodeEditor::set_markers() {
    const auto define = [this](MarkerSymbol symbol, int marker, const QColor& color) {
        markerDefine(symbol, marker);
        setMarkerBackgroundColor(color, marker);
        setMarkerForegroundColor(color, marker);
    };
    define(Background, differing_marker, theme().accent_soft);
    define(Background, lit_marker, theme().lit);
    define(Background, pointed_marker, theme().accent_soft);
    define(RightTriangle, fault_marker, theme().wrong);
    define(Invisible, note_marker, theme().muted);
    define(LeftRectangle, differing_sign, theme().accent);
    define(RightArrow, current_marker, theme().accent);
    define(Underline, current_underline, theme().accent);
    setMarginType(count_margin, TextMarginRightJustified);
    setMarginType(number_margin, NumberMargin);
    setMarginMarkerMask(number_margin, 0);
    setMarginType(marker_margin, SymbolMargin);
    setMarginWidth(marker_margin, 14);
    setMarginMarkerMask(marker_margin, 1 << differing_sign | 1 << fault_marker | 1 << note_marker |
                                           1 << current_marker);
}

void CodeEditor::fit_margin() {
    setMarginWidth(number_margin, QString::number(std::max(lines(), 10) * 10));
}

void CodeEditor::set_counts(const std::map<int, Count>& counts) {
    clearMarginText();
    long widest = 0;
    for (const auto& [line, count] : counts) {
        if (line < 1 || line > lines()) {
            continue;
        }
        setMarginText(line - 1, count.text, count.wasteful ? wasteful_style : count_style);
        widest = std::max(
            widest,
            SendScintilla(SCI_TEXTWIDTH, count_style, count.text.toUtf8().constData()) + 10);
    }
    setMarginWidth(count_margin, static_cast<int>(widest));
    write_notes();
}

QString CodeEditor::count_at(int line) const {
    QByteArray text(SendScintilla(SCI_MARGINGETTEXT, line - 1), '\0');
    SendScintilla(SCI_MARGINGETTEXT, line - 1, static_cast<void*>(text.data()));
    return QString::fromUtf8(text);
}

void CodeEditor::set_current_line(int line) {
    for (const int marker : {current_marker, current_underline}) {
        markerDeleteAll(marker);
        if (line > 0) {
            markerAdd(line - 1, marker);
        }
    }
}

void CodeEditor::point_at(int line) {
    markerDeleteAll(pointed_marker);
    if (line > 0) {
        markerAdd(line - 1, pointed_marker);
    }
}

int CodeEditor::pointed_line() const {
    return markerFindNext(0, 1U << pointed_marker) + 1;
}

bool CodeEditor::is_current(int line) const {
    return (markersAtLine(line - 1) >> current_marker & 1U) != 0;
}

std::string CodeEditor::contents() const {
    return text().toStdString();
}

void CodeEditor::change_to(const std::string& text) {
    const std::string old = contents();
    if (old == text) {
        return;
    }
    auto same = static_cast<std::size_t>(std::ranges::mismatch(old, text).in1 - old.begin());
    while (same > 0 && is_continuation(old, same)) {
        --same;
    }
    std::size_t tail = 0;
    while (tail < std::min(old.size(), text.size()) - same &&
           old[old.size() - 1 - tail] == text[text.size() - 1 - tail]) {
        ++tail;
    }
    while (tail > 0 && is_continuation(old, old.size() - tail)) {
        --tail;
    }
    const bool read_only = isReadOnly();
    setReadOnly(false);
    beginUndoAction();
    SendScintilla(SCI_SETTARGETRANGE, same, static_cast<long>(old.size() - tail));
    SendScintilla(SCI_REPLACETARGET, text.size() - tail - same, text.data() + same);
    endUndoAction();
    setReadOnly(read_only);
}

void CodeEditor::set_notes(const std::map<int, Note>& notes) {
    markerDeleteAll(fault_marker);
    markerDeleteAll(note_marker);
    notes_.clear();
    for (const auto& [line, note] : notes) {
        const int marker = note.severity == Severity::note ? note_marker : fault_marker;
        notes_[markerAdd(line - 1, marker)] = note;
    }
    write_notes();
}

int CodeEditor::character_width() const {
    return std::max(1, static_cast<int>(SendScintilla(SCI_TEXTWIDTH, STYLE_DEFAULT, "n")));
}

void CodeEditor::write_notes() {
    keep_place([this] {
        clearAnnotations();
        for (const auto& [handle, note] : notes_) {
            const int line = markerLine(handle);
            if (line < 0) { // `#line` or a recording may name a line that the text lacks
                continue;
            }
            const int room = width() - marginWidth(count_margin) - marginWidth(number_margin) - 40 -
                             indentation(line) * character_width();
            annotate(line,
                     wrapped_note(note.text, std::max(16, room * 8 / (7 * character_width()))),
                     note.severity == Severity::note ? note_style : fault_style);
        }
    });
}

void CodeEditor::light_lines(const std::map<int, QString>& tags) {
    markerDeleteAll(lit_marker);
    tags_.clear();
    for (const auto& [line, tag] : tags) {
        tags_[markerAdd(line - 1, lit_marker)] = tag;
    }
    viewport()->update();
}

void CodeEditor::mark_differing(const std::set<int>& lines) {
    for (const int marker : {differing_marker, differing_sign}) {
        markerDeleteAll(marker);
        for (const int line : lines) {
            markerAdd(line - 1, marker);
        }
    }
}

// The line comes into view with what is written under it.
void CodeEditor::go_to_line(int line) {
    line = std::clamp(line, 1, lines()); // Scintilla aborts on a line that it lacks
    wanted_line_ = line;
    ensureLineVisible(line - 1); // which wraps the lines above it first
    const long row = SendScintilla(SCI_VISIBLEFROMDOCLINE, line - 1);
    const long height =
        SendScintilla(SCI_WRAPCOUNT, line - 1) + SendScintilla(SCI_ANNOTATIONGETLINES, line - 1);
    const long rows = SendScintilla(SCI_LINESONSCREEN);
    if (row < firstVisibleLine() || row + height > firstVisibleLine() + rows) {
        setFirstVisibleLine(static_cast<int>(std::max(0L, row - std::max(0L, rows - height) / 2)));
    }
}

void CodeEditor::centre_on_line(int line) {
    go_to_line(line);
    const long first = SendScintilla(SCI_VISIBLEFROMDOCLINE, wanted_line_ - 1) -
                       SendScintilla(SCI_LINESONSCREEN) / 2;
    setFirstVisibleLine(static_cast<int>(std::max(0L, first)));
}

bool CodeEditor::is_lit(int line) const {
    return (markersAtLine(line - 1) >> lit_marker & 1U) != 0;
}

void CodeEditor::focusInEvent(QFocusEvent* event) {
    passing_through_ =
        event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason;
    QsciScintilla::focusInEvent(event);
}

void CodeEditor::keyPressEvent(QKeyEvent* event) {
    passing_through_ &= event->key() == Qt::Key_Shift;
    QsciScintilla::keyPressEvent(event);
}

void CodeEditor::mousePressEvent(QMouseEvent* event) {
    passing_through_ = false;
    QsciScintilla::mousePressEvent(event);
}

bool CodeEditor::focusNextPrevChild(bool next) {
    // NOLINTNEXTLINE(bugprone-parent-virtual-call): the parent would keep Tab for indenting
    return passing_through_ ? QWidget::focusNextPrevChild(next)
                            : QsciScintilla::focusNextPrevChild(next);
}

void CodeEditor::paintEvent(QPaintEvent* event) {
    QsciScintilla::paintEvent(event);
    QPainter painter(viewport());
    painter.setFont(text_font(11, QFont::DemiBold));
    painter.setPen(theme().lit_edge);
    for (const auto& [handle, tag] : tags_) {
        const int line = markerLine(handle);
        const long end = SendScintilla(SCI_GETLINEENDPOSITION, line);
        const auto left = static_cast<int>(SendScintilla(SCI_POINTXFROMPOSITION, 0, end)) + 16;
        const auto top = static_cast<int>(SendScintilla(SCI_POINTYFROMPOSITION, 0, end));
        const QRect room(left, top, viewport()->width() - left - 8, textHeight(line));
        if (line >= 0 && painter.fontMetrics().horizontalAdvance(tag) <= room.width()) {
            painter.drawText(room, Qt::AlignRight | Qt::AlignVCenter, tag);
        }
    }
}

void CodeEditor::resizeEvent(QResizeEvent* event) {
    QsciScintilla::resizeEvent(event);
    if (std::exchange(wrapped_at_, width()) != width()) {
        write_notes();
    }
    if (wanted_line_ != 0) {
        go_to_line(wanted_line_);
    }
}

} // namespace warpglass::gui

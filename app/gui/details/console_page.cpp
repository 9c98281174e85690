#include "app/gui/details/console_page.h"

#include "app/gui/common/text.h"
#include "app/gui/theme/theme.h"
#include "core/explain/language.h"

namespace warpglass::gui {

ConsolePage::ConsolePage(Inspection& inspection) : inspection_(inspection) {
    setObjectName("console");
    setAccessibleName(tr("Console"));
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setFont(code_font(12));
    setMinimumSize(120, 40);
    connect(&inspection, &Inspection::changed, this, &ConsolePage::refresh);
}

void ConsolePage::showEvent(QShowEvent* event) {
    QPlainTextEdit::showEvent(event);
    refresh();
}

// Laying out much text is slow, so it waits until it can be seen.
void ConsolePage::refresh() {
    clear();
    const Recording* recording = inspection_.recording();
    if (recording == nullptr || !isVisible()) {
        return;
    }
    add_printed(recording->standard_output, theme().text);
    add_printed(recording->standard_error, theme().wrong);
    if (recording->status != Status::finished && !recording->status_detail.empty()) {
        add('[' + prose_text(explain::translated(recording->status_detail)) + ']', theme().muted);
    } else if (recording->exit_code) {
        add(tr("[exit code %1]").arg(*recording->exit_code), theme().muted);
    }
    if (!recording->compiler_output.empty()) {
        add(tr("[the compiler said]"), theme().muted);
        add_printed(recording->compiler_output, theme().text);
    }
    moveCursor(QTextCursor::Start);
}

void ConsolePage::add(const QString& text, const QColor& color) {
    if (!text.isEmpty()) {
        QTextCharFormat format;
        format.setForeground(color);
        QTextCursor cursor(document());
        cursor.movePosition(QTextCursor::End);
        cursor.insertText(text.endsWith('\n') ? text : text + '\n', format);
    }
}

void ConsolePage::add_printed(std::string_view text, const QColor& color) {
    constexpr std::size_t kept_at_each_end = 50'000;
    if (text.size() <= 2 * kept_at_each_end) {
        add(qt_text(text), color);
        return;
    }
    add(qt_text(text.substr(0, kept_at_each_end)), color);
    add(tr("[%1 bytes are not shown]").arg(count_text(text.size() - 2 * kept_at_each_end)),
        theme().muted);
    add(qt_text(text.substr(text.size() - kept_at_each_end)), color);
}

} // namespace warpglass::gui

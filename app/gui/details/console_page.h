// What the program and the compiler printed.
#pragma once

#include "app/gui/state/inspection.h"

#include <QPlainTextEdit>

namespace warpglass::gui {

class ConsolePage : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit ConsolePage(Inspection& inspection);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void refresh();
    void add(const QString& text, const QColor& color);
    void add_printed(std::string_view text, const QColor& color);

    Inspection& inspection_;
};

} // namespace warpglass::gui

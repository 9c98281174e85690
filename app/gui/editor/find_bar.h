// Finds text in an editor as it is typed.
#pragma once

#include <QLineEdit>
#include <QPointer>
#include <Qsci/qsciscintilla.h>

namespace warpglass::gui {

class FindBar : public QWidget {
    Q_OBJECT

public:
    FindBar();

    void open_on(QsciScintilla* editor);
    void find_next(bool backwards);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void search(bool backwards, bool past_selection);
    void dismiss();

    QLineEdit* field_;
    QPointer<QsciScintilla> editor_;
};

} // namespace warpglass::gui

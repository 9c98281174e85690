// The main window's menus and their keys.
#include "app/gui/editor/editor_panel.h"
#include "app/gui/grid/thread_panel.h"
#include "app/gui/outputs/values_panel.h"
#include "app/gui/window/main_window.h"

#include <QApplication>
#include <QClipboard>
#include <QMenuBar>
#include <QMessageBox>

namespace warpglass::gui {

// A disabled action's key is dead too, so this follows each change, not the menu's opening alone.
void MainWindow::enable_when(QAction* action, const std::function<bool()>& condition) {
    const auto update = [action, condition] { action->setEnabled(condition()); };
    connect(&workbench_, &Workbench::state_changed, action, update);
    connect(&workbench_.inspection(), &Inspection::changed, action, update);
    connect(qobject_cast<QMenu*>(action->parent()), &QMenu::aboutToShow, action, update);
}

void MainWindow::add_file_menu() {
    QMenu* menu = menuBar()->addMenu(tr("&File"));
    FileCommands* files = &file_commands_;
    const auto in_scratchpad = [this] {
        return workbench_.document().kind == Document::Kind::scratchpad;
    };
    const auto has_files = [this] { return !workbench_.files().empty(); };
    menu->addAction(tr("&New Program"), QKeySequence::New, files, &FileCommands::new_program);
    menu->addAction(tr("&Open…"), QKeySequence::Open, files, &FileCommands::ask_to_open);
    menu->addAction(tr("&Paste as a Program"), QKeySequence("Ctrl+Shift+V"), this, [files] {
        if (const QMimeData* copied = QApplication::clipboard()->mimeData()) {
            files->take(*copied);
        }
    });
    menu->addSeparator();
    enable_when(menu->addAction(tr("Add a &File…"), files, &FileCommands::ask_to_add_file),
                in_scratchpad);
    enable_when(
        menu->addAction(tr("Re&move This File…"), this,
                        [this] { file_commands_.ask_to_remove_file(editor_->current_file()); }),
        [this, in_scratchpad] { return in_scratchpad() && editor_->current_file() > 0; });
    menu->addSeparator();
    enable_when(menu->addAction(tr("&Save"), QKeySequence::Save, files, &FileCommands::save),
                has_files);
    enable_when(menu->addAction(tr("Save &As…"), QKeySequence("Ctrl+Shift+S"), files,
                                &FileCommands::ask_to_save_as),
                has_files);
    enable_when(
        menu->addAction(tr("Save the &Recording…"), files, &FileCommands::ask_to_save_recording),
        [this] {
            const Recording* recording = workbench_.inspection().recording();
            return recording != nullptr && !recording->checks_pending;
        });
    menu->addSeparator();
    menu->addAction(tr("&Quit"), QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::add_edit_menu() {
    QMenu* menu = menuBar()->addMenu(tr("&Edit"));
    const auto add = [&](const QString& text, const QKeySequence& key,
                         void (QsciScintilla::*command)()) {
        menu->addAction(text, key, this, [this, command] {
            if (CodeEditor* editor = editor_->current_editor()) {
                (editor->*command)();
            }
        });
    };
    add(tr("&Undo"), QKeySequence::Undo, &QsciScintilla::undo);
    add(tr("&Redo"), QKeySequence("Ctrl+Shift+Z"), &QsciScintilla::redo);
    menu->addSeparator();
    add(tr("Cu&t"), QKeySequence::Cut, &QsciScintilla::cut);
    add(tr("&Copy"), QKeySequence::Copy, &QsciScintilla::copy);
    add(tr("&Paste"), QKeySequence::Paste, &QsciScintilla::paste);
    add(tr("Complete the &Word"), QKeySequence("Ctrl+Space"), &QsciScintilla::autoCompleteFromAll);
    menu->addSeparator();
    menu->addAction(tr("&Find…"), QKeySequence::Find, editor_, &EditorPanel::open_find);
    menu->addAction(tr("Find &Next"), Qt::Key_F3, this, [this] { editor_->find_next(false); });
    menu->addAction(tr("Find Pre&vious"), QKeySequence("Shift+F3"), this,
                    [this] { editor_->find_next(true); });
}

void MainWindow::add_run_menu() {
    QMenu* menu = menuBar()->addMenu(tr("&Run"));
    Workbench* bench = &workbench_;
    const auto editable = [bench] { return bench->editable(); };
    QAction* run = menu->addAction(tr("&Run My Code"), bench, &Workbench::run);
    run->setShortcuts({QKeySequence("Ctrl+R"), QKeySequence("F5"), QKeySequence("Ctrl+Return")});
    enable_when(run, editable);
    enable_when(menu->addAction(tr("&Stop"), QKeySequence("Ctrl+."), bench, &Workbench::stop),
                [bench] { return bench->busy(); });
    enable_when(menu->addAction(tr("R&eset the Code"), bench, &Workbench::reset), editable);
    menu->addSeparator();
    enable_when(menu->addAction(tr("Show the &Cause"), bench, &Workbench::tell_cause),
                [bench] { return bench->guide() != nullptr && !bench->inspection().revealed(); });
    enable_when(menu->addAction(tr("Run the S&olution"), bench, &Workbench::run_solution),
                [bench] { return bench->document().lesson && bench->document().lesson->solution; });
}

void MainWindow::add_view_menu() {
    QMenu* menu = menuBar()->addMenu(tr("&View"));
    GridView* grid = threads_->view();
    ValuesView* values = values_->view();
    menu->addAction(tr("Zoom &In on the Threads"), grid, &GridView::zoom_in)
        ->setShortcuts({QKeySequence::ZoomIn, QKeySequence("Ctrl+=")});
    menu->addAction(tr("Zoom &Out"), QKeySequence::ZoomOut, grid, &GridView::zoom_out);
    menu->addAction(tr("Show the &Whole Launch"), QKeySequence("Ctrl+0"), grid,
                    &GridView::zoom_to_fit);
    menu->addSeparator();
    menu->addAction(tr("&Next Wrong Value"), Qt::Key_F8, values,
                    [values] { values->go_to_wrong(false); });
    menu->addAction(tr("&Previous Wrong Value"), QKeySequence("Shift+F8"), values,
                    [values] { values->go_to_wrong(true); });
    menu->addAction(tr("Next P&anel"), Qt::Key_F6, this, &MainWindow::focus_next_panel);
    menu->addSeparator();
    menu->addAction(tr("Show or Hide the &Lessons"), Qt::Key_F9, this,
                    [this] { lessons_->setVisible(lessons_->isHidden()); });
    QAction* abreast = menu->addAction(tr("Always Keep Values &Beside Threads"));
    abreast->setCheckable(true);
    connect(abreast, &QAction::toggled, this, [this](bool checked) {
        always_side_by_side_ = checked;
        arrange_pictures();
    });
}

void MainWindow::add_help_menu() {
    QMenu* menu = menuBar()->addMenu(tr("&Help"));
    menu->addAction(tr("&About Warpglass"), this, [this] {
        QMessageBox::about(this, tr("About Warpglass"),
                           tr("Warpglass %1 teaches CUDA by showing what every thread did.\n\n"
                              "Its source is under the MIT licence. This window links QScintilla, "
                              "so its binary is under the GNU GPL, version 3.")
                               .arg(WARPGLASS_VERSION));
    });
    menu->addAction(tr("About &Qt"), qApp, &QApplication::aboutQt);
}

// Tab cannot leave the editor, where it indents.
void MainWindow::focus_next_panel() {
    QList<QWidget*> panels{editor_->current_editor(), threads_->view(), values_->view(), lessons_};
    panels.removeIf([](const QWidget* panel) { return panel == nullptr || !panel->isVisible(); });
    panels[(panels.indexOf(focusWidget()) + 1) % panels.size()]->setFocus(Qt::ShortcutFocusReason);
}

} // namespace warpglass::gui

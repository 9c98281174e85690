// Lays the panels out around one Workbench.
#pragma once

#include "app/gui/common/widgets.h"
#include "app/gui/state/workbench.h"
#include "app/gui/window/file_commands.h"

#include <QMainWindow>

namespace warpglass::gui {

class EditorPanel;
class ThreadPanel;
class ValuesPanel;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Workbench::Saving saving = Workbench::Saving::on);
    ~MainWindow() override;

    [[nodiscard]] Workbench& workbench() { return workbench_; }
    [[nodiscard]] const lesson::Library& library() const { return library_; }
    [[nodiscard]] FileCommands& file_commands() { return file_commands_; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Arrangement : std::uint8_t { two_abreast, three_abreast, stacked };

    [[nodiscard]] QWidget* make_notice_bar();
    [[nodiscard]] QWidget* make_reading();
    [[nodiscard]] QWidget* make_results();
    void show_document();
    void show_state();
    void arrange_pictures();

    // In menus.cpp.
    void add_file_menu();
    void add_edit_menu();
    void add_run_menu();
    void add_view_menu();
    void add_help_menu();
    void enable_when(QAction* action, const std::function<bool()>& condition);
    void focus_next_panel();

    lesson::Library library_;
    Workbench workbench_;
    FileCommands file_commands_;
    QWidget* lessons_;
    EditorPanel* editor_;
    ThreadPanel* threads_;
    ValuesPanel* values_;
    QWidget* timeline_ = nullptr;
    QSplitter* columns_ = nullptr;
    QSplitter* pictures_ = nullptr;
    std::optional<Arrangement> arrangement_;
    bool always_side_by_side_ = false;
    bool making_room_ = false; // for the solution
};

} // namespace warpglass::gui

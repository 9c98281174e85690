// The thread grid, with its chooser of launches, its colours, its zoom and its legend.
#pragma once

#include "app/gui/common/widgets.h"
#include "app/gui/grid/grid_view.h"

namespace warpglass::gui {

class GoToField;

class ThreadPanel : public Card {
    Q_OBJECT

public:
    explicit ThreadPanel(Inspection& inspection);

    [[nodiscard]] GridView* view() const { return view_; }
    // Its entries are in the order of ColorBy.
    [[nodiscard]] QMenu* color_menu() const { return color_menu_; }

    void ask_to_go_to();

private:
    [[nodiscard]] QBoxLayout* make_header();
    [[nodiscard]] QBoxLayout* make_footer();
    void show_launch();
    void show_facts();
    void show_view();
    void list_launches();
    void show_key();

    Inspection& inspection_;
    GridView* view_;
    QComboBox* chooser_;
    QToolButton* to_parent_;
    ElidedLabel* facts_;
    ElidedLabel* key_;
    ElidedLabel* key_row_;
    Legend* legend_;
    QMenu* color_menu_;
    QToolButton* color_button_;
    QActionGroup* colors_ = nullptr;

    GoToField* go_to_;
    std::vector<LaunchId> listed_;
};

} // namespace warpglass::gui

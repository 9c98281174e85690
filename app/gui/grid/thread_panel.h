// The thread grid, with its chooser of launches, its zoom and its legend.
#pragma once

#include "app/gui/common/widgets.h"
#include "app/gui/grid/grid_view.h"

namespace warpglass::gui {

class StateLegend;

class ThreadPanel : public Card {
    Q_OBJECT

public:
    explicit ThreadPanel(Inspection& inspection);

    [[nodiscard]] GridView* view() const { return view_; }

private:
    void show_launch();
    void list_launches();
    void show_key();

    Inspection& inspection_;
    GridView* view_;
    QComboBox* chooser_;
    QToolButton* to_parent_;
    ElidedLabel* facts_;
    ElidedLabel* key_;
    StateLegend* legend_;
    std::vector<LaunchId> listed_;
};

} // namespace warpglass::gui

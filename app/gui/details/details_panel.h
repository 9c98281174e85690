// The pages under the grid, with the selection beside them.
#pragma once

#include "app/gui/common/widgets.h"
#include "app/gui/state/workbench.h"

namespace warpglass::gui {

class DetailsPanel : public Card {
    Q_OBJECT

public:
    explicit DetailsPanel(Workbench& workbench);

private:
    bool page_chosen_ = false; // by the learner, whose choice then stands
};

} // namespace warpglass::gui

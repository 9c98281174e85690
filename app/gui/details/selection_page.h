// What the selected thread did, or who touched the selected element.
#pragma once

#include "app/gui/common/widgets.h"
#include "app/gui/state/inspection.h"

namespace warpglass::gui {

class SelectionPage : public Page {
    Q_OBJECT

public:
    explicit SelectionPage(Inspection& inspection);

private:
    void refresh();
    [[nodiscard]] QString thread_html(const SelectedThread& selected) const;
    [[nodiscard]] QString children_html(const SelectedThread& selected) const;
    [[nodiscard]] QString element_html(const SelectedElement& selected) const;
    [[nodiscard]] QString writers_text(BufferId buffer) const;
    [[nodiscard]] QString accesses_html() const;

    Inspection& inspection_;
};

} // namespace warpglass::gui

// Why the run came out as it did: the findings, the offered edit, and what was not checked.
#pragma once

#include "app/gui/common/widgets.h"
#include "app/gui/state/workbench.h"

#include <set>

namespace warpglass::gui {

class FindingsPage : public QWidget {
    Q_OBJECT

public:
    explicit FindingsPage(Workbench& workbench);

private:
    void refresh();
    void show_buttons();
    void follow(const QUrl& link);
    [[nodiscard]] QString findings_html(const Recording& recording) const;
    [[nodiscard]] QString consequences_html(const Recording& recording, std::uint32_t cause) const;
    [[nodiscard]] bool is_kept_back() const;
    [[nodiscard]] const OfferedEdit* offered_edit() const;

    Workbench& workbench_;
    Inspection& inspection_;
    Page* page_;
    QPushButton* tell_;
    QPushButton* try_edit_;
    std::set<std::uint32_t> unfolded_;
};

} // namespace warpglass::gui

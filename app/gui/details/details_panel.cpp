#include "app/gui/details/details_panel.h"

#include "app/gui/details/children_page.h"
#include "app/gui/details/console_page.h"
#include "app/gui/details/costs_page.h"
#include "app/gui/details/findings_page.h"
#include "app/gui/details/selection_page.h"

#include <QTabWidget>

namespace warpglass::gui {

DetailsPanel::DetailsPanel(Workbench& workbench) : Card(tr("Details")) {
    Inspection& inspection = workbench.inspection();
    auto* tabs = new QTabWidget;
    auto* children = new ChildrenPage(inspection);
    tabs->setObjectName("details");
    tabs->addTab(new FindingsPage(workbench), tr("Why"));
    tabs->addTab(new ConsolePage(inspection), tr("Console"));
    const int children_tab = tabs->addTab(children, tr("Children"));
    tabs->addTab(new CostsPage(inspection), tr("Memory traffic"));
    auto* divider = new QFrame;
    divider->setObjectName("divider");
    divider->setFixedWidth(1);
    auto* row = new QHBoxLayout;
    row->setSpacing(10);
    row->addWidget(tabs, 3);
    row->addWidget(divider);
    row->addWidget(new SelectionPage(inspection), 2);
    column()->addLayout(row);

    connect(&inspection, &Inspection::changed, this, [tabs, children, children_tab] {
        children->refresh();
        tabs->setTabVisible(children_tab, children->has_children());
    });
    connect(&workbench, &Workbench::opened, this, [tabs] { tabs->setCurrentIndex(0); });
}

} // namespace warpglass::gui

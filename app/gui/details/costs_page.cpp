#include "app/gui/details/costs_page.h"

#include "app/gui/common/text.h"
#include "app/gui/details/links.h"
#include "app/gui/theme/theme.h"

namespace warpglass::gui {
namespace {

QString mean_text(std::uint64_t total, std::uint64_t requests) {
    return requests == 0 ? "–"
                         : QString::number(
                               static_cast<double>(total) / static_cast<double>(requests), 'g', 3);
}

QString cost_row(const QStringList& cells) {
    const QString open = "<td align='right' style='padding:1px 10px 1px 0'>";
    return "<tr>" + open + cells.join("</td>" + open) + "</td></tr>";
}

QString flagged_if(bool wasteful, const QString& text) {
    return wasteful ? "<b>" + colored_html(text, theme().wrong) + "</b>" : text;
}

QStringList cost_cells(const Recording& recording, const LineCost& cost) {
    const std::uint64_t requests = cost.global_requests + cost.shared_requests;
    return {
        line_link(recording, cost.line),
        count_text(requests),
        mean_text(cost.active_lanes, requests),
        flagged_if(cost.sectors >= 2 * cost.needed_sectors && cost.sectors != 0,
                   mean_text(cost.sectors, cost.global_requests)),
        mean_text(cost.needed_sectors, cost.global_requests),
        flagged_if(cost.bank_conflicts != 0, mean_text(cost.bank_conflicts, cost.shared_requests))};
}

} // namespace

CostsPage::CostsPage(Inspection& inspection)
    : Page("costs", tr("Memory traffic")), inspection_(inspection) {
    setViewportMargins(0, 6, 0, 0);
    connect(&inspection, &Inspection::changed, this, &CostsPage::refresh);
    connect(&inspection, &Inspection::launch_changed, this, &CostsPage::refresh);
    connect(this, &Page::anchorClicked, this,
            [this](const QUrl& link) { follow_link(inspection_, link); });
}

void CostsPage::refresh() {
    const Launch* launch = inspection_.launch();
    if (launch == nullptr || launch->costs.empty()) {
        setHtml(colored_html(tr("No memory traffic was counted for this launch."), theme().muted));
        return;
    }
    QStringList headings{{},           tr("Requests"), tr("Lanes"), tr("Sectors"),
                         tr("Needed"), tr("Conflicts")};
    for (QString& heading : headings) {
        heading = colored_html(heading, theme().muted);
    }
    QString rows = cost_row(headings);
    for (const LineCost& cost : launch->costs) {
        rows += cost_row(cost_cells(*inspection_.recording(), cost));
    }
    refresh_html("<table cellspacing='0'>" + rows + "</table><p style='margin-top:6px'>" +
                 colored_html(tr("A request is one access by a warp. The rest are means for each "
                                 "request: its active lanes, the 32-byte sectors of global memory "
                                 "that it touched and the fewest that would do, and its bank "
                                 "conflicts in shared memory."),
                              theme().muted) +
                 "</p>");
}

} // namespace warpglass::gui

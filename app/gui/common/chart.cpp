#include "app/gui/common/chart.h"

#include "app/gui/common/text.h"
#include "app/gui/theme/theme.h"

#include <cmath>

namespace warpglass::gui {
namespace {

QString tick_label(const picture::Axis& axis, const std::vector<double>& ticks, double tick) {
    const double step = ticks.size() > 1 && !axis.logarithmic ? ticks[1] - ticks[0] : tick;
    return qt_text(picture::tick_text(tick, step));
}

} // namespace

double Chart::x_of(double value) const {
    return area.left() + x.share_of(value) * area.width();
}

double Chart::y_of(double value) const {
    return area.bottom() - y.share_of(value) * area.height();
}

void Chart::paint_frame(QPainter& painter) const {
    painter.setFont(text_font(11));
    painter.setPen(theme().muted);
    const QFontMetricsF metrics(painter.font());
    const std::vector<double> levels = y.ticks(static_cast<int>(area.height() / 30));
    for (const double tick : levels) {
        const double level = std::round(y_of(tick));
        painter.fillRect(QRectF(area.left(), level, area.width(), 1), theme().border);
        painter.drawText(
            QRectF(area.left() - label_width, level - 8, label_width - 11, 16),
            Qt::AlignRight | Qt::AlignVCenter,
            metrics.elidedText(tick_label(y, levels, tick), Qt::ElideMiddle, label_width - 11));
    }
    painter.fillRect(QRectF(area.left(), std::round(area.bottom()), area.width(), 1),
                     theme().faint);
    const std::vector<double> places = x.ticks(static_cast<int>(area.width() / 75));
    for (const double tick : places) {
        const QString label = tick_label(x, places, tick);
        const double place = std::round(x_of(tick));
        const double width = metrics.horizontalAdvance(label);
        painter.fillRect(QRectF(place, std::round(area.bottom()), 1, 4), theme().faint);
        painter.drawText(QPointF(std::min(place - width / 2, area.right() + 6 - width),
                                 area.bottom() + label_height - 3),
                         label);
    }
}

void Chart::paint_titles(QPainter& painter, const QString& of_x, const QString& of_y) const {
    painter.setFont(text_font(11, QFont::DemiBold));
    painter.setPen(theme().muted);
    painter.drawText(QRectF(area.left(), area.bottom() + label_height, area.width(), label_height),
                     Qt::AlignCenter, of_x);
    painter.drawText(QPointF(area.left() - label_width + 4, area.top() - 12), of_y);
}

void paint_hatch(QPainter& painter, const QRectF& box, const QColor& color, double pitch) {
    QList<QLineF> lines;
    const auto count = static_cast<int>((box.width() + box.height()) / pitch);
    for (int line = 1; line <= count; ++line) {
        const double reach = line * pitch;
        const double across = std::min(reach, box.width());
        const double down = std::min(reach, box.height());
        lines << QLineF(across, reach - across, reach - down, down).translated(box.topLeft());
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(color, 1));
    painter.drawLines(lines);
}

} // namespace warpglass::gui

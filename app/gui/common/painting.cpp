#include "app/gui/common/painting.h"

#include "app/gui/theme/theme.h"

namespace warpglass::gui {

bool paint_fitted(QPainter& painter, const QRectF& box, const QString& text, int pixels,
                  const QColor& color, QFont::Weight weight, Qt::Alignment alignment) {
    constexpr double advance_per_pixel = 0.61;
    constexpr int smallest_readable = 8;
    const auto length = static_cast<double>(std::max<qsizetype>(text.size(), 1));
    const int size = std::min({pixels, static_cast<int>(box.width() / length / advance_per_pixel),
                               static_cast<int>(box.height())});
    if (size < smallest_readable) {
        return false;
    }
    QFont font = code_font(size, weight);
    // Hinting rounds each advance up to a whole pixel, and the text would then not fit.
    font.setHintingPreference(QFont::PreferVerticalHinting);
    painter.setFont(font);
    painter.setPen(color);
    painter.drawText(box, static_cast<int>(alignment) | Qt::TextDontClip, text);
    return true;
}

void paint_box(QPainter& painter, const QRectF& box, const QColor& fill, const QPen& edge) {
    const double side = std::min(box.width(), box.height());
    const QRectF sharp(QPointF(box.topLeft().toPoint()), QPointF(box.bottomRight().toPoint()));
    if (side < 12 && edge.style() == Qt::NoPen) {
        painter.fillRect(sharp, fill);
        return;
    }
    const double inset = edge.style() == Qt::NoPen ? 0 : edge.widthF() / 2;
    const double radius = std::min(side / 7, 6.0);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setBrush(fill);
    painter.setPen(edge);
    painter.drawRoundedRect(sharp.adjusted(inset, inset, -inset, -inset), radius, radius);
}

void paint_emphasis(QPainter& painter, const QRectF& box, Emphasis emphasis) {
    if (emphasis != Emphasis::none) {
        const QColor color = emphasis == Emphasis::selected ? theme().text : theme().lit_edge;
        paint_box(painter, box.adjusted(-1, -1, 1, 1), Qt::transparent, QPen(color, 2));
    }
}

void paint_placeholder(QPainter& painter, const QRect& area, const QString& text) {
    painter.setFont(text_font(13));
    painter.setPen(theme().muted);
    painter.drawText(area.adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap, text);
}

} // namespace warpglass::gui

// What the thread grid and the outputs draw alike.
#pragma once

#include <QPainter>

namespace warpglass::gui {

// Draws code as large as fits the box, up to `pixels`. Draws nothing, and returns false, if that
// would be too small to read.
bool paint_fitted(QPainter& painter, const QRectF& box, const QString& text, int pixels,
                  const QColor& color, QFont::Weight weight = QFont::Normal,
                  Qt::Alignment alignment = Qt::AlignCenter);

void paint_box(QPainter& painter, const QRectF& box, const QColor& fill, const QPen& edge);

enum class Emphasis : std::uint8_t { none, lit, selected };

// The outline of a cell that is selected, or that the selection touches.
void paint_emphasis(QPainter& painter, const QRectF& box, Emphasis emphasis);

// Why a view is empty.
void paint_placeholder(QPainter& painter, const QRect& area, const QString& text);

} // namespace warpglass::gui

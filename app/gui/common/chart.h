// The frame of a chart: two axes with their labels, and the area between them.
#pragma once

#include "core/picture/axis.h"

#include <QPainter>

namespace warpglass::gui {

struct Chart {
    // Left of the area, and below it.
    static constexpr double label_width = 57;
    static constexpr double label_height = 18;

    QRectF area;
    picture::Axis x;
    picture::Axis y;

    [[nodiscard]] double x_of(double value) const;
    [[nodiscard]] double y_of(double value) const;
    [[nodiscard]] QPointF point_of(double along, double up) const {
        return {x_of(along), y_of(up)};
    }

    // The grid lines and the labels.
    void paint_frame(QPainter& painter) const;
    // One above the y axis, and one under the x axis's labels. Each takes `label_height`.
    void paint_titles(QPainter& painter, const QString& of_x, const QString& of_y) const;
};

// Slanting lines, cut to the box by arithmetic: an SVG has no clip, and a pattern brush blurs.
void paint_hatch(QPainter& painter, const QRectF& box, const QColor& color, double pitch = 6);

} // namespace warpglass::gui

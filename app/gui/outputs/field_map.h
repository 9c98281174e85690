// Values as a heat map or an image. Close up, its cells get their numbers.
#pragma once

#include "app/gui/outputs/value_drawing.h"

#include <QImage>

namespace warpglass::gui {

class FieldMap : public ValueDrawing {
public:
    // It reads the theme, so ask on the window's thread. One dimension flows in rows that suit
    // `room`.
    [[nodiscard]] static picture::FieldStyle field_style(const ValueSeries& series,
                                                         const ValueStyle& style, QSizeF room);

    FieldMap(ValueSeries series, const ValueStyle& style, const picture::FieldStyle& field,
             const std::stop_token& stop);

    QSizeF lay_out(QSizeF room, double& zoom) override;
    void look_from(QPointF origin) override { origin_ = origin; }
    [[nodiscard]] QPointF covered() const override { return rulers_; }
    [[nodiscard]] std::uint64_t row_step() const override;
    [[nodiscard]] QRectF box_of(std::uint64_t index) const override;
    // Where a pixel stands for many values, a wrong one nearby comes first.
    [[nodiscard]] std::optional<std::uint64_t> index_at(QPointF point) const override;
    [[nodiscard]] std::vector<LegendEntry> legend() const override;
    void paint(QPainter& painter) const override;

private:
    [[nodiscard]] QRectF cell_box(std::uint64_t column, std::uint64_t row) const;
    [[nodiscard]] QRectF drawn_area() const;
    void paint_pixels(QPainter& painter) const;
    void paint_cells(QPainter& painter) const;
    void paint_cell(QPainter& painter, std::uint64_t column, std::uint64_t row) const;
    void paint_rulers(QPainter& painter) const;

    picture::Field field_;
    std::uint64_t columns_;
    std::uint64_t rows_;
    QSizeF room_;
    QPointF rulers_;
    QPointF origin_;
    double side_ = 1;       // of a cell
    mutable QImage pixels_; // fresh pages would cost more than filling them
};

} // namespace warpglass::gui

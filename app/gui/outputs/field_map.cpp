#include "app/gui/outputs/field_map.h"

#include "app/gui/common/data_colors.h"
#include "app/gui/common/painting.h"
#include "app/gui/common/text.h"
#include "app/gui/theme/theme.h"
#include "core/picture/axis.h"

#include <QPaintEngine>

#include <algorithm>
#include <cmath>

namespace warpglass::gui {
namespace {

constexpr double largest_field_cell = 72;
constexpr double parted_cell = 16; // from here on, cells are drawn one by one

picture::ValueSource marked_as_asked(picture::ValueSource values, const ValueStyle& style) {
    if (!style.marked || style.aspect == picture::Aspect::expected) {
        values.wrong = {};
    }
    return values;
}

std::uint64_t cell_at(double place, double side, std::uint64_t count) {
    return std::min(static_cast<std::uint64_t>(std::max(0.0, place / side)), count - 1);
}

} // namespace

picture::FieldStyle FieldMap::field_style(const ValueSeries& series, const ValueStyle& style,
                                          QSizeF room) {
    const bool image = style.mode == ValueMode::image;
    const std::uint32_t channels = image ? style.rows.channels : 1;
    const std::uint64_t cells = std::max<std::uint64_t>(series.values.count / channels, 1);
    const double squarest =
        std::sqrt(static_cast<double>(cells) * room.width() / std::max(room.height(), 1.0));
    const std::uint64_t flowing = std::bit_floor(static_cast<std::uint64_t>(1 + squarest * 1.4));
    const bool difference = style.aspect == picture::Aspect::difference;
    return {style.aspect,
            std::min(style.row_length() != 0 ? style.row_length() / channels : flowing, cells),
            channels, image,
            image ? grey_ramp() : (difference ? difference_ramp() : amount_ramp())};
}

FieldMap::FieldMap(ValueSeries series, const ValueStyle& style, const picture::FieldStyle& field,
                   const std::stop_token& stop)
    : ValueDrawing(std::move(series), style),
      field_(marked_as_asked(this->series().values, style), field, stop), columns_(field.columns),
      rows_((this->series().values.count + columns_ * field.channels - 1) /
            (columns_ * field.channels)) {}

std::uint64_t FieldMap::row_step() const {
    return columns_ * field_.style().channels;
}

QSizeF FieldMap::lay_out(QSizeF room, double& zoom) {
    constexpr double thinnest = 24; // a field that would be a mere line scrolls instead
    room_ = room;
    const std::uint64_t last_label = style().row_length() != 0 ? rows_ : rows_ * row_step();
    rulers_ = {10 + 6.5 * static_cast<double>(QString::number(last_label).size()), 16};
    const QSizeF cells(static_cast<double>(columns_), static_cast<double>(rows_));
    const double whole = std::min({std::max(room.width() - rulers_.x() - 2, 8.0) / cells.width(),
                                   std::max(room.height() - rulers_.y() - 2, 8.0) / cells.height(),
                                   largest_field_cell});
    const double opening = std::max(whole, thinnest / std::min(cells.width(), cells.height()));
    zoom = std::clamp(zoom, whole / opening, largest_field_cell / opening);
    side_ = opening * zoom >= 4 ? std::floor(opening * zoom) : opening * zoom;
    return cells * side_ + QSizeF(rulers_.x() + 2, rulers_.y() + 2);
}

QRectF FieldMap::cell_box(std::uint64_t column, std::uint64_t row) const {
    const QPointF corner(static_cast<double>(column), static_cast<double>(row));
    return {corner * side_ + rulers_ - origin_, QSizeF(side_, side_)};
}

QRectF FieldMap::drawn_area() const {
    return QRectF(rulers_, cell_box(columns_ - 1, rows_ - 1).bottomRight() + QPointF(1, 1)) &
           QRectF(QPointF(), room_);
}

QRectF FieldMap::box_of(std::uint64_t index) const {
    const std::uint64_t cell = index / field_.style().channels;
    return cell_box(cell % columns_, cell / columns_);
}

std::optional<std::uint64_t> FieldMap::index_at(QPointF point) const {
    if (!drawn_area().contains(point)) {
        return std::nullopt;
    }
    const picture::ValueSource& values = series().values;
    const std::uint64_t channels = field_.style().channels;
    const QPointF place = point + origin_ - rulers_;
    const double reach = side_ < 4 ? 8 : 0;
    const std::uint64_t left = cell_at(place.x() - reach, side_, columns_) * channels;
    const std::uint64_t end = (cell_at(place.x() + reach, side_, columns_) + 1) * channels;
    const std::uint64_t under = cell_at(place.y(), side_, rows_) * row_step() +
                                cell_at(place.x(), side_, columns_) * channels;
    for (std::uint64_t row = cell_at(place.y() - reach, side_, rows_);
         row <= cell_at(place.y() + reach, side_, rows_) && !values.is_wrong(under); ++row) {
        const auto wrong = std::ranges::lower_bound(values.wrong, row * row_step() + left);
        if (wrong != values.wrong.end() && *wrong < row * row_step() + end) {
            return *wrong;
        }
    }
    return under < values.count ? std::optional(under) : std::nullopt;
}

std::vector<LegendEntry> FieldMap::legend() const {
    const picture::Range scale = field_.scale();
    const auto end_text = [&](double value, const char* beyond) {
        return (field_.clipped() ? beyond : "") +
               qt_text(picture::tick_text(value,
                                          scale.high > scale.low ? scale.high - scale.low : value));
    };
    if (field_.style().channels > 1) {
        return {{ValueDrawing::tr("red, green, blue from %1 to %2")
                     .arg(end_text(scale.low, ""), end_text(scale.high, ""))}};
    }
    if (scale.low == scale.high) {
        return {{ValueDrawing::tr("every value is %1").arg(end_text(scale.low, ""))}};
    }
    return {{.text = end_text(scale.high, "≥"),
             .ramp = field_.style().ramp,
             .start = end_text(scale.low, "≤")}};
}

void FieldMap::paint_pixels(QPainter& painter) const {
    const double ratio = std::max(1.0, painter.deviceTransform().m11());
    const QRectF area = drawn_area();
    if (const QSize size = (area.size() * ratio).toSize(); pixels_.size() != size) {
        pixels_ = QImage(size, QImage::Format_RGB32);
    }
    field_.render({origin_.x() * ratio, origin_.y() * ratio, side_ * ratio, pixels_.width(),
                   pixels_.height(), qRound(ratio), theme().card.rgb(), theme().border.rgb(),
                   theme().wrong.rgb()},
                  {reinterpret_cast<picture::Rgb*>(pixels_.bits()),
                   static_cast<std::size_t>(pixels_.width()) * pixels_.height()});
    painter.drawImage(QRectF(area.topLeft(), QSizeF(pixels_.size()) / ratio), pixels_);
}

void FieldMap::paint_cell(QPainter& painter, std::uint64_t column, std::uint64_t row) const {
    const picture::Field::Cell cell = field_.cell(column, row);
    if (!cell.exists) {
        return;
    }
    const double gap = side_ >= parted_cell ? 1 : 0;
    const QRectF box = cell_box(column, row).adjusted(0, 0, -gap, -gap);
    const QColor fill = cell.has_number ? QColor(cell.color) : theme().border;
    painter.fillRect(box, fill);
    const bool numbered =
        side_ >= 26 && field_.style().channels == 1 &&
        paint_fitted(painter, box.adjusted(2, 0, -2, 0),
                     series().text(style().aspect, row * columns_ + column, style().hexadecimal),
                     13, ink_on(fill));
    if (cell.wrong && side_ < 8) {
        painter.fillRect(QRectF(box.center() - QPointF(2, 2), QSizeF(4, 4)), theme().card);
        painter.fillRect(QRectF(box.center() - QPointF(1.5, 1.5), QSizeF(3, 3)), theme().wrong);
    } else if (cell.wrong) {
        const double mark = numbered ? 10 : std::clamp(side_ - 3, 6.0, 14.0);
        const QPointF corner = numbered ? box.topRight() + QPointF(-mark - 1, 1)
                                        : box.center() - QPointF(mark, mark) / 2;
        painter.fillRect(QRectF(corner, QSizeF(mark, mark)), theme().wrong);
        paint_icon(painter, QRectF(corner, QSizeF(mark, mark)), series().wrong_icon(),
                   theme().card);
    }
}

void FieldMap::paint_cells(QPainter& painter) const {
    const QPointF far = origin_ + drawn_area().bottomRight() - rulers_;
    for (std::uint64_t row = cell_at(origin_.y(), side_, rows_);
         row <= cell_at(far.y(), side_, rows_); ++row) {
        for (std::uint64_t column = cell_at(origin_.x(), side_, columns_);
             column <= cell_at(far.x(), side_, columns_); ++column) {
            paint_cell(painter, column, row);
        }
    }
}

// In one dimension, an index is the sum of its two labels.
void FieldMap::paint_rulers(QPainter& painter) const {
    const bool flat = style().row_length() == 0;
    const QRectF area = drawn_area();
    painter.fillRect(QRectF(0, 0, room_.width() + 12, rulers_.y()), theme().card);
    painter.fillRect(QRectF(0, 0, rulers_.x(), room_.height()), theme().card);
    painter.setFont(code_font(10));
    painter.setPen(theme().muted);
    const auto ticks = [&](double start, double length, double spacing, std::uint64_t count) {
        const picture::Axis axis{
            .low = std::max(0.0, start / side_ - 0.5),
            .high = static_cast<double>(cell_at(start + length - side_ / 2, side_, count)),
            .whole = true};
        return axis.ticks(static_cast<int>(length / spacing) + 1);
    };
    const double label_room = 16 + 7.0 * static_cast<double>(QString::number(columns_).size());
    for (const double tick : ticks(origin_.x(), area.width(), label_room, columns_)) {
        const auto column = static_cast<std::uint64_t>(tick);
        const QString label = flat ? '+' + QString::number(column * field_.style().channels)
                                   : QString::number(column);
        const double half = painter.fontMetrics().horizontalAdvance(label) / 2.0;
        painter.drawText(
            QPointF(std::min(cell_box(column, 0).center().x(), room_.width() - half) - half,
                    rulers_.y() - 4),
            label);
    }
    for (const double tick : ticks(origin_.y(), area.height(), 26, rows_)) {
        const auto row = static_cast<std::uint64_t>(tick);
        const double middle = std::min(cell_box(0, row).center().y(), room_.height() - 6);
        painter.drawText(QRectF(0, middle - 7, rulers_.x() - 5, 14),
                         Qt::AlignRight | Qt::AlignVCenter,
                         QString::number(flat ? row * row_step() : row));
    }
}

void FieldMap::paint(QPainter& painter) const {
    constexpr double most_vector_cells = 70'000;
    const QSizeF in_view = drawn_area().size() / side_;
    const bool as_vectors = painter.paintEngine()->type() == QPaintEngine::SVG &&
                            in_view.width() * in_view.height() <= most_vector_cells;
    if (side_ >= parted_cell || as_vectors) {
        paint_cells(painter);
    } else {
        paint_pixels(painter);
    }
    paint_rulers(painter);
}

} // namespace warpglass::gui

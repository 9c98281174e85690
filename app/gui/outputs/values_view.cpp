#include "app/gui/outputs/values_view.h"

#include "app/gui/common/painting.h"
#include "app/gui/theme/theme.h"

#include <QKeyEvent>
#include <QMenu>
#include <QScrollBar>

#include <climits>
#include <cmath>

namespace warpglass::gui {
namespace {

constexpr double value_gap = 3;
constexpr double value_margin = 2;
constexpr double map_height = 8;
constexpr std::uint64_t longest_without_map = 256;

int scroll_steps(std::uint64_t count) {
    return static_cast<int>(std::min<std::uint64_t>(count, INT_MAX));
}

QRectF line_of(const QRectF& box, double from, double to) {
    return {box.left() + 3, box.top() + box.height() * from, box.width() - 6,
            box.height() * (to - from)};
}

} // namespace

ValuesView::ValuesView(Inspection& inspection) : inspection_(inspection) {
    setObjectName("values");
    setAccessibleName(tr("Actual and expected values"));
    setFrameShape(QFrame::NoFrame);
    setMinimumSize(110, 56);
    connect(&inspection, &Inspection::selection_changed, this, &ValuesView::follow_selection);
}

void ValuesView::show_series(const ValueSeries& series, const QString& why_empty) {
    const bool same = series.name == series_.name;
    const bool same_length = same && series.count == series_.count;
    series_ = series;
    why_empty_ = why_empty;
    if (!same) {
        hexadecimal_ = series.output != nullptr && series.output->hexadecimal;
    }
    find_lit_values();
    lay_out();
    if (!same_length) {
        verticalScrollBar()->setValue(0);
        if (series.output != nullptr && !series.output->wrong_indices.empty()) {
            bring_into_view(series.output->wrong_indices.front());
        }
    }
}

void ValuesView::go_to_wrong(bool backwards) {
    if (series_.output != nullptr && !series_.output->wrong_indices.empty()) {
        choose(next_wrong(*series_.output, cursor_, backwards));
    }
}

void ValuesView::find_lit_values() {
    const auto size = static_cast<std::int64_t>(size_of(series_.scalar));
    cursor_.reset();
    lit_.clear();
    if (const SelectedElement* element = inspection_.element()) {
        if (element->buffer == series_.buffer) {
            cursor_ = element->offset / size;
        }
        return;
    }
    for (const Access& access : inspection_.accesses()) {
        if (access.buffer == series_.buffer && access.offset >= 0) {
            const std::int64_t last = (access.offset + access.size - 1) / size;
            for (std::int64_t index = access.offset / size; index <= last; ++index) {
                lit_.insert(index);
            }
        }
    }
}

void ValuesView::follow_selection() {
    find_lit_values();
    if (cursor_) {
        bring_into_view(*cursor_);
    } else if (!lit_.empty()) {
        bring_into_view(*lit_.begin());
    }
    viewport()->update();
}

// From a sample: a longer text is drawn smaller.
qsizetype ValuesView::longest_text() const {
    constexpr std::uint64_t samples = 200;
    qsizetype longest = 1;
    for (std::uint64_t sample = 0; sample < std::min(samples, series_.count); ++sample) {
        for (const std::uint64_t index : {sample, (series_.count - 1) * sample / (samples - 1)}) {
            longest = std::max({longest, series_.actual_text(index, hexadecimal_).size(),
                                series_.expected_text(index, hexadecimal_).size()});
        }
    }
    return longest;
}

void ValuesView::lay_out() {
    const double room =
        width() - verticalScrollBar()->sizeHint().width() - 2 * value_margin + value_gap;
    const auto characters = static_cast<double>(longest_text());
    const auto digits = static_cast<double>(QString::number(series_.count).size());
    const double narrowest = std::max(characters * 7 + 11, digits * 5 + 19);
    const double widest = std::max(84.0, characters * 15 + 28);
    auto fitting = static_cast<std::uint64_t>(std::max(1.0, room / narrowest));
    if (fitting < series_.count) {
        // Rows of 4, 8, 16 or 32 line up with warps and blocks.
        fitting = fitting >= 8 ? fitting / 8 * 8 : (fitting >= 4 ? 4 : fitting);
    }
    columns_ = series_.columns != 0 ? series_.columns
                                    : std::clamp<std::uint64_t>(series_.count, 1, fitting);
    const std::uint64_t rows = (series_.count + columns_ - 1) / columns_;
    const double shortest = series_.output != nullptr ? 48 : 36;
    const double share =
        (height() - 2 * value_margin) / static_cast<double>(std::max<std::uint64_t>(rows, 1));
    pitch_ = {std::floor(std::clamp(room / static_cast<double>(columns_), narrowest, widest)),
              std::floor(std::clamp(share, shortest, 78.0))};
    value_pixels_ = static_cast<int>(std::min(std::clamp(pitch_.height() * 0.3, 14.0, 24.0),
                                              (pitch_.width() - 9) / characters / 0.61));

    const auto columns_in_view =
        static_cast<std::uint64_t>((room + 1) / std::floor(pitch_.width()));
    const std::uint64_t across = std::clamp<std::uint64_t>(columns_in_view, 1, columns_);
    horizontalScrollBar()->setRange(0, scroll_steps(columns_ - across));
    horizontalScrollBar()->setPageStep(scroll_steps(across));
    verticalScrollBar()->setRange(0, scroll_steps(rows - std::min(rows, rows_in_view())));
    verticalScrollBar()->setPageStep(scroll_steps(rows_in_view()));
    viewport()->update();
}

std::uint64_t ValuesView::rows_in_view() const {
    const double room = viewport()->height() - map_box().height();
    return static_cast<std::uint64_t>(std::max(1.0, room / pitch_.height()));
}

QRectF ValuesView::map_box() const {
    if (series_.output == nullptr || series_.count <= longest_without_map) {
        return {};
    }
    return {value_margin, 0, viewport()->width() - 2 * value_margin, map_height + 4};
}

QRectF ValuesView::box_of(std::uint64_t index) const {
    const std::uint64_t row_of_index = index / columns_;
    const double column = static_cast<double>(index % columns_) - horizontalScrollBar()->value();
    const double row = static_cast<double>(row_of_index) - verticalScrollBar()->value();
    return {value_margin + column * pitch_.width(),
            value_margin + map_box().height() + row * pitch_.height(), pitch_.width() - value_gap,
            pitch_.height() - value_gap};
}

void ValuesView::bring_into_view(std::uint64_t index) {
    const auto reveal = [](QScrollBar* bar, int position) {
        if (position < bar->value() || position >= bar->value() + bar->pageStep()) {
            bar->setValue(position - (bar->pageStep() - 1) / 2);
        }
    };
    reveal(verticalScrollBar(), scroll_steps(index / columns_));
    reveal(horizontalScrollBar(), scroll_steps(index % columns_));
}

void ValuesView::choose(std::uint64_t index) {
    const auto size = static_cast<std::uint32_t>(size_of(series_.scalar));
    inspection_.select(SelectedElement{series_.buffer.value_or(no_buffer),
                                       static_cast<std::int64_t>(index * size), size});
    // A value that was expected past the buffer's end is no element, but can still be gone to.
    cursor_ = index;
    bring_into_view(index);
    viewport()->update();
    setAccessibleDescription(
        QString("%1[%2] = %3")
            .arg(series_.name, QString::number(index), series_.actual_text(index, hexadecimal_)));
}

void ValuesView::paint_value(QPainter& painter, std::uint64_t index) const {
    const Theme& colors = theme();
    const QRectF box = box_of(index);
    const bool wrong = series_.is_wrong(index);
    const bool checked = series_.is_checked(index);
    const QColor calm = checked ? colors.right_soft : colors.window;
    const QColor ink = wrong ? colors.wrong : (checked ? colors.right : colors.text);
    paint_box(painter, box, wrong ? colors.wrong_soft : calm, Qt::NoPen);

    const QRectF top(box.left() + 3, box.top() + 2, box.width() - (checked ? 15 : 6), 12);
    const QString number = QString::number(index);
    const bool bracketed =
        top.width() >= static_cast<double>(QString::number(series_.count - 1).size() + 2) * 6;
    paint_fitted(painter, top, bracketed ? '[' + number + ']' : number, 10, colors.muted,
                 QFont::Normal, Qt::AlignLeft | Qt::AlignVCenter);

    const bool two_lines = series_.output != nullptr;
    paint_fitted(painter, line_of(box, 0.3, two_lines ? 0.68 : 0.95),
                 series_.actual_text(index, hexadecimal_), value_pixels_, ink, QFont::Bold);
    if (checked) {
        paint_icon(painter, QRectF(box.right() - 13, box.top() + 3, 10, 10),
                   wrong ? "cross" : "check", ink);
        paint_fitted(painter, line_of(box, 0.66, 0.96), series_.expected_text(index, hexadecimal_),
                     value_pixels_ * 3 / 4 + 1, colors.muted);
    }
    if (cursor_ == index) {
        paint_emphasis(painter, box, Emphasis::selected);
    } else if (lit_.contains(index)) {
        paint_emphasis(painter, box, Emphasis::lit);
    }
}

// A part with a wrong value stands at full height, so that the map does not rest on colour.
void ValuesView::paint_map(QPainter& painter) const {
    const QRect box = map_box().adjusted(0, 0, 0, -4).toRect();
    const std::vector<std::uint64_t>& wrong = series_.output->wrong_indices;
    painter.fillRect(box.adjusted(0, 3, 0, -3), theme().right);
    const auto parts = static_cast<std::uint64_t>(box.width());
    for (std::uint64_t part = 0; part < parts; ++part) {
        const std::uint64_t first = series_.count * part / parts;
        const auto found = std::ranges::lower_bound(wrong, first);
        if (found != wrong.end() &&
            *found < std::max(first + 1, series_.count * (part + 1) / parts)) {
            painter.fillRect(box.left() + static_cast<int>(part), 0, 2, box.height(),
                             theme().wrong);
        }
    }
    const std::uint64_t in_view = verticalScrollBar()->value() * columns_;
    painter.fillRect(box.left() + static_cast<int>(in_view * parts / series_.count), 0, 2,
                     box.height() + 3, theme().text);
}

void ValuesView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    if (series_.count == 0) {
        paint_placeholder(painter, viewport()->rect(), why_empty_);
        return;
    }
    const std::uint64_t first_row = verticalScrollBar()->value();
    const std::uint64_t first_column = horizontalScrollBar()->value();
    const std::uint64_t end_column =
        std::min<std::uint64_t>(columns_, first_column + horizontalScrollBar()->pageStep() + 1);
    for (std::uint64_t row = first_row; row <= first_row + rows_in_view(); ++row) {
        for (std::uint64_t column = first_column; column < end_column; ++column) {
            if (row * columns_ + column < series_.count) {
                paint_value(painter, row * columns_ + column);
            }
        }
    }
    if (!map_box().isEmpty()) {
        paint_map(painter);
    }
}

void ValuesView::resizeEvent(QResizeEvent* /*event*/) {
    const std::uint64_t first = verticalScrollBar()->value() * columns_;
    lay_out();
    verticalScrollBar()->setValue(scroll_steps(first / columns_));
}

void ValuesView::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton) {
        return;
    }
    const QPointF point = event->position();
    if (map_box().contains(point)) {
        const double share = (point.x() - value_margin) / map_box().width();
        bring_into_view(static_cast<std::uint64_t>(share * static_cast<double>(series_.count - 1)));
        return;
    }
    const QPointF within = point - box_of(0).topLeft();
    const auto column = static_cast<std::uint64_t>(std::max(0.0, within.x() / pitch_.width()));
    const auto row = static_cast<std::uint64_t>(std::max(0.0, within.y() / pitch_.height()));
    if (column < columns_ && row * columns_ + column < series_.count) {
        choose(row * columns_ + column);
    } else {
        inspection_.select({});
    }
}

void ValuesView::keyPressEvent(QKeyEvent* event) {
    if (series_.count == 0) {
        event->ignore();
        return;
    }
    const auto row = static_cast<std::int64_t>(columns_);
    const auto step = [&](std::int64_t by) {
        // A step off either end wraps to an index that is too large.
        const std::uint64_t index =
            cursor_ ? *cursor_ + by : verticalScrollBar()->value() * columns_;
        if (index < series_.count) {
            choose(index);
        }
    };
    switch (event->key()) {
    case Qt::Key_Left:
        return step(-1);
    case Qt::Key_Right:
        return step(1);
    case Qt::Key_Up:
        return step(-row);
    case Qt::Key_Down:
        return step(row);
    case Qt::Key_Home:
        return choose(0);
    case Qt::Key_End:
        return choose(series_.count - 1);
    case Qt::Key_Escape:
        return inspection_.select({});
    default:
        return QAbstractScrollArea::keyPressEvent(event);
    }
}

void ValuesView::contextMenuEvent(QContextMenuEvent* event) {
    QMenu menu(this);
    QAction* hexadecimal = menu.addAction(tr("Hexadecimal"));
    hexadecimal->setCheckable(true);
    hexadecimal->setChecked(hexadecimal_);
    if (menu.exec(event->globalPos()) == hexadecimal) {
        hexadecimal_ = !hexadecimal_;
        lay_out();
    }
}

} // namespace warpglass::gui

#include "app/gui/grid/grid_painter.h"

#include "app/gui/common/painting.h"
#include "app/gui/common/text.h"
#include "app/gui/theme/theme.h"

#include <numeric>

namespace warpglass::gui {
namespace {

// "3,1": a cell has no room for brackets and spaces.
QString terse_position(Dim3 position, int rank) {
    return qt_text(position_text(position, rank)).remove('(').remove(')').remove(' ');
}

QRectF band_of(const QRectF& box, double from, double to) {
    return {box.left() + 1, box.top() + box.height() * from, box.width() - 2,
            box.height() * (to - from)};
}

} // namespace

GridPainter::GridPainter(QPainter& painter, const LaunchPicture& picture, const GridLayout& layout,
                         const QRectF& area)
    : painter_(painter), picture_(picture), layout_(layout), area_(area) {
    for (std::size_t state = 0; state < thread_state_count; ++state) {
        looks_[state] = look_of(static_cast<ThreadState>(state));
    }
}

void GridPainter::paint() {
    const GridRange tiles = layout_.tiles_in(area_);
    for (std::uint64_t row = tiles.first.row; row <= tiles.last.row; ++row) {
        for (std::uint64_t column = tiles.first.column; column <= tiles.last.column; ++column) {
            const std::vector<BlockSpan> spans = layout_.blocks_of({column, row});
            if (spans.empty()) {
                break;
            }
            if (layout_.shows_threads()) {
                collect_cells({column, row}, spans.front().first);
            } else {
                paint_summary({column, row}, spans);
            }
        }
    }
    if (!cells_.empty() && cells_.front().box.height() >= GridLayout::three_lines_height) {
        std::vector<ThreadId> threads;
        threads.reserve(cells_.size());
        for (const Cell& cell : cells_) {
            threads.push_back(cell.thread);
        }
        picture_.fetch_targets(threads);
    }
    for (const Cell& cell : cells_) {
        paint_cell(cell);
    }
}

// Layout coordinates outgrow what a painter can take, so they are shifted here, in doubles.
QRectF GridPainter::on_screen(const QRectF& box) const {
    return box.translated(-area_.topLeft());
}

// The tile is shared out among its states. A rare one still gets a sliver, and a fault its mark.
void GridPainter::paint_summary(GridPlace tile, const std::vector<BlockSpan>& spans) {
    const QRectF box(on_screen(layout_.tile_box(tile)).toRect());
    const StateCounts counts = picture_.counts(spans);
    const std::uint64_t total = std::accumulate(counts.begin(), counts.end(), std::uint64_t{0});
    std::size_t telling = 0;
    std::uint64_t above = total;
    for (std::size_t state = 0; state < thread_state_count; ++state) {
        if (counts[state] != 0) {
            const double share = static_cast<double>(above) / static_cast<double>(total);
            const double height = above == total ? box.height()
                                                 : std::clamp(std::round(box.height() * share), 3.0,
                                                              box.height() - 3);
            painter_.fillRect(QRectF(box.topLeft(), QSizeF(box.width(), height)),
                              looks_[state].solid);
            above -= counts[state];
            telling = state;
        }
    }
    const StateLook& look = looks_[telling];
    if (telling == 0) {
        paint_box(painter_, box, look.paper,
                  box.width() >= 24 ? QPen(theme().faint, 1, Qt::DashLine) : QPen(theme().faint));
    }
    if (look.fault) {
        const double side = std::min(box.width() - 2, 18.0);
        const QRectF mark(box.center() - QPointF(side, side) / 2, QSizeF(side, side));
        paint_icon(painter_, mark, look.icon, theme().card);
    } else if (layout_.blocks_per_tile() == 1 && box.width() >= 24) {
        const Dim3 grid = picture_.shape().grid;
        paint_fitted(painter_, box.adjusted(2, 0, -2, 0),
                     terse_position(grid.position_of(spans.front().first), grid.rank()), 11,
                     telling == 0 ? theme().muted : theme().text);
    }
}

void GridPainter::collect_cells(GridPlace tile, std::uint64_t block) {
    const GridRange cells = layout_.cells_in(tile, area_);
    for (std::uint64_t row = cells.first.row; row <= cells.last.row; ++row) {
        for (std::uint64_t column = cells.first.column; column <= cells.last.column; ++column) {
            if (const std::optional<std::uint32_t> thread = layout_.thread_of({column, row})) {
                cells_.push_back(
                    {{block, *thread}, on_screen(layout_.cell_box(tile, {column, row}))});
            }
        }
    }
    if (layout_.has_labels()) {
        paint_block_title(tile, block);
    }
    if (layout_.has_axes()) {
        paint_axes(tile);
        paint_warp_edges(tile);
    } else if (layout_.has_labels() && picture_.shape().block.x > warp_size) {
        paint_warp_numbers(tile);
    }
}

void GridPainter::paint_block_title(GridPlace tile, std::uint64_t block) {
    const LaunchShape& shape = picture_.shape();
    const QString index = terse_position(shape.grid.position_of(block), shape.grid.rank());
    const QString name = tr("block %1").arg(index);
    const std::uint64_t warps = shape.warps_per_block();
    const QString with_warps =
        name + " · " + (warps == 1 ? tr("warp 0") : tr("%1 warps").arg(warps));
    const std::optional<unsigned> sm = picture_.sm(block);
    const QString where = sm ? " · " + tr("SM %1").arg(*sm) : QString();

    QRectF box = on_screen(layout_.tile_box(tile));
    box.setHeight(16);
    box.setLeft(std::max(box.left(), 0.0));
    painter_.setFont(text_font(11));
    painter_.setPen(theme().muted);
    for (const QString& title : QStringList{with_warps + where, name + where, name, index}) {
        if (painter_.fontMetrics().horizontalAdvance(title) <= box.width()) {
            painter_.drawText(box, Qt::AlignLeft | Qt::AlignVCenter, title);
            return;
        }
    }
}

void GridPainter::paint_warp_numbers(GridPlace tile) {
    const GridRange cells = layout_.cells_in(tile, area_);
    for (std::uint64_t row = cells.first.row; row <= cells.last.row; ++row) {
        const QRectF first = on_screen(layout_.cell_box(tile, {0, row}));
        paint_fitted(painter_, QRectF(first.left() - 26, first.top(), 23, first.height()),
                     tr("w%1", "short for warp").arg(row), 10, theme().muted, QFont::Normal,
                     Qt::AlignLeft | Qt::AlignVCenter);
    }
}

void GridPainter::paint_axes(GridPlace tile) {
    const Dim3 block = picture_.shape().block;
    const GridRange cells = layout_.cells_in(tile, area_);
    const QColor ink = theme().muted;
    for (std::uint64_t column = cells.first.column; column <= cells.last.column; ++column) {
        const QRectF top = on_screen(layout_.cell_box(tile, {column, 0}));
        const QRectF label(top.left(), top.top() - 14, top.width(), 13);
        const QString x = QString::number(column % block.x);
        if (column % block.x != 0 || !paint_fitted(painter_, label, "x=" + x, 10, ink)) {
            paint_fitted(painter_, label, x, 10, ink);
        }
        if (block.z > 1 && column % block.x == 0) {
            paint_fitted(painter_, QRectF(top.left(), top.top() - 28, top.width() * block.x, 13),
                         QString("z=%1").arg(column / block.x), 10, ink, QFont::Bold);
        }
    }
    for (std::uint64_t row = cells.first.row; row <= cells.last.row; ++row) {
        const QRectF first = on_screen(layout_.cell_box(tile, {0, row}));
        paint_fitted(painter_, QRectF(first.left() - 21, first.top(), 19, first.height()),
                     row == 0 ? "y=0" : QString::number(row), 10, ink, QFont::Normal,
                     Qt::AlignRight | Qt::AlignVCenter);
    }
}

// In two dimensions a warp is no longer a row, so a line parts it from the next.
void GridPainter::paint_warp_edges(GridPlace tile) {
    const GridRange cells = layout_.cells_in(tile, area_);
    const auto parted = [&](std::uint32_t thread, GridPlace neighbour) {
        const std::optional<std::uint32_t> other = layout_.thread_of(neighbour);
        return other && *other / warp_size != thread / warp_size;
    };
    painter_.setPen(QPen(theme().muted, 1.5));
    for (std::uint64_t row = cells.first.row; row <= cells.last.row; ++row) {
        for (std::uint64_t column = cells.first.column; column <= cells.last.column; ++column) {
            const std::uint32_t thread = layout_.thread_of({column, row}).value_or(0);
            const QRectF box = on_screen(layout_.cell_box(tile, {column, row}));
            const double half_gap =
                (on_screen(layout_.cell_box(tile, {column, row + 1})).top() - box.bottom()) / 2;
            const QRectF edge = box.adjusted(-half_gap, -half_gap, half_gap, half_gap);
            if (parted(thread, {column, row + 1})) {
                painter_.drawLine(edge.bottomLeft(), edge.bottomRight());
            }
            if ((column + 1) % picture_.shape().block.x != 0 && parted(thread, {column + 1, row})) {
                painter_.drawLine(edge.topRight(), edge.bottomRight());
            }
        }
    }
}

void GridPainter::paint_cell(const Cell& cell) {
    const ThreadState state = picture_.state(cell.thread);
    const StateLook& look = looks_[static_cast<std::size_t>(state)];
    const bool roomy = cell.box.width() >= 14;
    if (state == ThreadState::not_run) {
        paint_box(painter_, cell.box, look.paper,
                  roomy ? QPen(theme().faint, 1, Qt::DashLine) : QPen(theme().border));
    } else {
        paint_box(painter_, cell.box, roomy ? look.paper : look.solid, Qt::NoPen);
    }
    if (cell.box.height() >= GridLayout::three_lines_height) {
        paint_cell_text(cell, state);
    } else if (look.fault) {
        const double inset = cell.box.width() > 18 ? (cell.box.width() - 16) / 2 : 0;
        paint_icon(painter_, cell.box.adjusted(inset, inset, -inset, -inset), look.icon,
                   roomy ? look.ink : theme().text);
    } else if (roomy) {
        const QString index =
            terse_position(picture_.global_index(cell.thread), picture_.global_rank());
        const bool plain = state == ThreadState::wrote || state == ThreadState::not_run;
        const bool numbered = plain && cell.box.width() >= 24 &&
                              paint_fitted(painter_, band_of(cell.box, 0, 1).adjusted(1, 0, -1, 0),
                                           index, 10, look.ink);
        if (!numbered && state != ThreadState::not_run) {
            const QRectF mark(cell.box.center() - QPointF(5, 5), QSizeF(10, 10));
            paint_icon(painter_, mark, look.icon, look.ink);
        }
    }
}

// From the top: threadIdx, the global index, and what the thread did.
void GridPainter::paint_cell_text(const Cell& cell, ThreadState state) {
    const StateLook& look = looks_[static_cast<std::size_t>(state)];
    const Dim3 block = picture_.shape().block;
    const QString local = terse_position(block.position_of(cell.thread.thread), block.rank());
    const QString global =
        terse_position(picture_.global_index(cell.thread), picture_.global_rank());
    const int large =
        static_cast<int>(std::min({cell.box.height() * 0.32, cell.box.width() * 0.55, 24.0}));
    paint_fitted(painter_, band_of(cell.box, 0.04, 0.32), local, cell.box.height() >= 64 ? 12 : 10,
                 theme().muted);
    paint_fitted(painter_, band_of(cell.box, 0.3, 0.68), global, large, look.ink,
                 state == ThreadState::not_run ? QFont::Normal : QFont::Bold);
    paint_deed(band_of(cell.box, 0.67, 0.95), cell.thread, state);
}

// "wrote [3]" where it fits; then the mark and "[3]"; then the mark alone.
void GridPainter::paint_deed(const QRectF& box, ThreadId thread, ThreadState state) {
    const StateLook& look = looks_[static_cast<std::size_t>(state)];
    const QString target = picture_.target(thread);
    const QString words = (state_name(state) + ' ' + target).trimmed();
    painter_.setFont(text_font(box.width() >= 60 ? 11 : 9));
    painter_.setPen(look.ink);
    const QFontMetricsF metrics(painter_.font());
    if (metrics.horizontalAdvance(words) + 1 <= box.width()) {
        painter_.drawText(box, Qt::AlignCenter | Qt::TextDontClip, words);
        return;
    }
    constexpr double mark = 11;
    const double text = metrics.horizontalAdvance(target);
    const double width = mark + text <= box.width() ? mark + text : mark;
    const double left = box.center().x() - width / 2;
    paint_icon(painter_, QRectF(left, box.center().y() - mark / 2, mark, mark), look.icon,
               look.ink);
    if (width > mark) {
        painter_.drawText(QRectF(left + mark, box.top(), text, box.height()),
                          Qt::AlignCenter | Qt::TextDontClip, target);
    }
}

} // namespace warpglass::gui

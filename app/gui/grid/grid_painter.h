// Draws the part of a launch that is in view, with as much text as the zoom has room for.
#pragma once

#include "app/gui/grid/launch_picture.h"

#include <QPainter>

namespace warpglass::gui {

class GridPainter {
    Q_DECLARE_TR_FUNCTIONS(GridPainter)

public:
    // `area` is in the layout's coordinates; its corner is drawn at the painter's origin.
    GridPainter(QPainter& painter, const LaunchPicture& picture, const GridLayout& layout,
                const QRectF& area);

    void paint();

private:
    struct Cell {
        ThreadId thread;
        QRectF box;
    };

    [[nodiscard]] QRectF on_screen(const QRectF& box) const;
    void paint_summary(GridPlace tile, const std::vector<BlockSpan>& spans);
    void collect_cells(GridPlace tile, std::uint64_t block);
    void paint_block_title(GridPlace tile, std::uint64_t block);
    void paint_warp_numbers(GridPlace tile);
    void paint_axes(GridPlace tile);
    void paint_warp_edges(GridPlace tile);
    void paint_cell(const Cell& cell);
    void paint_cell_text(const Cell& cell, ThreadState state);
    void paint_deed(const QRectF& box, ThreadId thread, ThreadState state);

    QPainter& painter_;
    const LaunchPicture& picture_;
    const GridLayout& layout_;
    QRectF area_;
    std::array<StateLook, thread_state_count> looks_;
    std::vector<Cell> cells_;
};

} // namespace warpglass::gui

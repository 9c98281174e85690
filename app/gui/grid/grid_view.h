// The threads of the launch on show, to scroll, zoom and select.
#pragma once

#include "app/gui/grid/launch_picture.h"

#include <QAbstractScrollArea>

namespace warpglass::gui {

class GridView : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit GridView(Inspection& inspection);

    [[nodiscard]] const LaunchPicture& picture() const { return picture_; }
    [[nodiscard]] const GridLayout& grid_layout() const { return layout_; }
    [[nodiscard]] double zoom() const { return zoom_; }
    // In the viewport.
    [[nodiscard]] QRectF box_of(ThreadId thread) const;
    // The threads that touched the selected element.
    [[nodiscard]] const std::vector<ThreadId>& lit_threads() const { return lit_; }

    void zoom_in();
    void zoom_out();
    void zoom_to_fit();

signals:
    void view_changed();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void scrollContentsBy(int dx, int dy) override;

private:
    enum class ZoomRule : std::uint8_t { opening, fitting, manual };

    void reload();
    void find_lit_threads();
    void follow_selection();
    void lay_out();
    void zoom_by(double factor);
    void zoom_about(double zoom, QPointF anchor);
    void zoom_holding(double zoom, ThreadId held, QPointF anchor);
    void scroll_to(QPointF origin);
    void bring_into_view(ThreadId thread);
    void choose(ThreadId thread);
    [[nodiscard]] QSizeF room() const;
    void paint_refusal(QPainter& painter) const;
    [[nodiscard]] std::optional<ThreadId> thread_at(QPointF point) const;
    [[nodiscard]] QString tip_at(QPointF point) const;
    [[nodiscard]] QString why_blank() const;

    Inspection& inspection_;
    LaunchPicture picture_;
    GridLayout layout_;
    ZoomRule rule_ = ZoomRule::opening;
    double zoom_ = 1;
    QPointF origin_;         // of the viewport, in the layout
    double scroll_unit_ = 1; // pixels for one step of a scroll bar, whose range is an int
    bool placing_bars_ = false;
    std::optional<ThreadId> cursor_; // the selected thread, or a chosen one that was never started
    std::vector<ThreadId> lit_;
};

} // namespace warpglass::gui

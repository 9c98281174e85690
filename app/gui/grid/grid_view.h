// The threads of the launch on show, to scroll, zoom, colour and select.
// grid_input.cpp has what the mouse and the keys do.
#pragma once

#include "app/gui/common/background.h"
#include "app/gui/common/canvas.h"
#include "app/gui/grid/grid_painter.h"

#include <QJsonObject>
#include <QTimer>

namespace warpglass::gui {

class Minimap;

// Threads are counted in picture().shape().
class GridView : public Canvas {
    Q_OBJECT

public:
    // No more than this many are selected at once.
    static constexpr std::size_t most_selected = 4096;

    explicit GridView(Inspection& inspection);

    [[nodiscard]] const LaunchPicture& picture() const { return picture_; }
    [[nodiscard]] const GridLayout& grid_layout() const { return layout_; }
    [[nodiscard]] double zoom() const { return zoom_; }
    [[nodiscard]] ColorBy color_by() const { return color_by_; }
    // It is still working out the colours, and shows the states until then.
    [[nodiscard]] bool busy() const { return work_.busy(); }
    // In the viewport.
    [[nodiscard]] QRectF box_of(ThreadId thread) const;
    // The thread at the top left, while the view is zoomed in far enough to have a minimap.
    [[nodiscard]] std::optional<ThreadId> first_in_mapped_view() const;
    // Whether the whole launch would fit thread by thread, given so many pixels more.
    [[nodiscard]] bool would_show_threads(int more_height) const;
    // The threads that touched the selected element.
    [[nodiscard]] const std::vector<ThreadId>& lit_threads() const { return lit_; }
    [[nodiscard]] std::vector<LegendEntry> legend() const;

    void zoom_in();
    void zoom_out();
    void zoom_to_fit();
    void set_color_by(ColorBy by);
    // None shows all the threads.
    void set_slice(std::optional<picture::Slice> slice);
    // Selects a thread, as picture::thread_named() reads it, and zooms in on it. Throws InputError.
    void go_to(const QString& text);
    // Both widen the selection from the thread that has the cursor.
    void select_warp();
    void select_block();
    // Marks the threads whose state differs in that view, which must outlive this.
    void compare_with(const GridView& other);

    // Colouring, slice, zoom and place, for a scene. If no launch is on show, they wait for one.
    [[nodiscard]] QJsonObject settings() const;
    void apply(const QJsonObject& settings);

signals:
    void view_changed(); // the zoom, the colours or the slice

protected:
    void zoom_about(double factor, QPointF anchor) override;
    [[nodiscard]] QString tip_at(QPointF point) const override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    enum class ZoomRule : std::uint8_t { opening, fitting, manual };

    // What a zoom closes in on, for as long as the pointer stays put.
    struct Hold {
        QPointF anchor;
        ThreadId thread;
    };

    static constexpr double reading_zoom = 56;

    void reload();
    void recolor();
    void find_lit_threads();
    void find_outlines();
    void follow_selection();
    void follow_moment();
    void lay_out();
    void place_minimap(bool wanted);
    void redraw_minimap();
    void follow_view();
    void want_detail_in_view();
    void zoom_by(double factor);
    void zoom_holding(double zoom, ThreadId held, QPointF anchor);
    void show_whole_thread(ThreadId whole);
    void paint_refusal(QPainter& painter) const;
    [[nodiscard]] GridScene scene() const;
    [[nodiscard]] std::vector<ThreadId> threads_across_view(int steps) const;
    [[nodiscard]] QString why_blank() const;

    void choose(ThreadId thread);
    void choose_all(const std::vector<ThreadId>& threads);
    void extend_to(ThreadId thread);
    void toggle(ThreadId thread);
    void select_own(std::uint32_t first, std::uint64_t count);
    void click_label(QPointF point);
    [[nodiscard]] std::optional<ThreadId> thread_at(QPointF point) const;
    [[nodiscard]] std::vector<ThreadId> threads_in(const QRectF& area) const;

    Inspection& inspection_;
    LaunchPicture picture_;
    GridLayout layout_;
    ColorBy color_by_ = ColorBy::state;
    std::shared_ptr<const Coloring> coloring_;
    const GridView* other_ = nullptr;
    ZoomRule rule_ = ZoomRule::opening;
    double zoom_ = 1;
    std::optional<Hold> hold_;
    std::optional<QJsonObject> waiting_settings_;
    Minimap* minimap_;
    QSize mapped_size_; // of the minimap when it was last drawn

    std::optional<ThreadId> cursor_;  // the selected thread, or a chosen one that was never started
    std::optional<ThreadId> far_end_; // of a range that starts at the cursor
    std::vector<ThreadId> lit_;
    std::vector<QRectF> outlines_;      // in the layout, of the selected or the lit threads
    std::optional<QLineF> rubber_band_; // from where the mouse went down, in the layout
    QPointF pressed_at_;

    QTimer detail_timer_;
    Background work_;
};

} // namespace warpglass::gui

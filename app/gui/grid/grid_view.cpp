#include "app/gui/grid/grid_view.h"

#include "app/gui/common/painting.h"
#include "app/gui/common/text.h"
#include "app/gui/grid/grid_painter.h"
#include "app/gui/theme/theme.h"

#include <QKeyEvent>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QToolTip>

#include <cmath>
#include <set>

namespace warpglass::gui {
namespace {

constexpr double zoom_step = 1.5;
constexpr double reading_zoom = 56;

// The thread one step along x or y, crossing into the next block at an edge.
ThreadId neighbour_of(const LaunchShape& shape, ThreadId thread, int dx, int dy) {
    const std::int64_t row =
        shape.block.rank() == 1 ? std::min(shape.block.x, warp_size) : shape.block.x;
    const auto size = static_cast<std::int64_t>(shape.block.count());
    const std::int64_t linear = static_cast<std::int64_t>(thread.block) * size + thread.thread;
    const std::int64_t moved = linear + dx + dy * row;
    if (moved < 0 || moved >= static_cast<std::int64_t>(shape.threads())) {
        return thread;
    }
    return {static_cast<std::uint64_t>(moved / size), static_cast<std::uint32_t>(moved % size)};
}

} // namespace

GridView::GridView(Inspection& inspection) : inspection_(inspection) {
    setObjectName("thread_grid");
    setAccessibleName(tr("Thread grid"));
    setFrameShape(QFrame::NoFrame);
    setMinimumSize(120, 56);
    connect(&inspection, &Inspection::changed, this, &GridView::reload);
    connect(&inspection, &Inspection::launch_changed, this, &GridView::reload);
    connect(&inspection, &Inspection::selection_changed, this, &GridView::follow_selection);
}

QRectF GridView::box_of(ThreadId thread) const {
    return layout_.box_of(thread).translated(-origin_);
}

void GridView::zoom_in() {
    zoom_by(zoom_step);
}

void GridView::zoom_out() {
    zoom_by(1 / zoom_step);
}

void GridView::zoom_to_fit() {
    rule_ = ZoomRule::fitting;
    lay_out();
}

void GridView::reload() {
    const LaunchPicture previous = std::exchange(picture_, LaunchPicture(inspection_));
    if (previous.blank() || previous.shape() != picture_.shape()) {
        rule_ = ZoomRule::opening;
        origin_ = {};
    }
    find_lit_threads();
    lay_out();
}

void GridView::find_lit_threads() {
    cursor_.reset();
    lit_.clear();
    if (picture_.blank()) {
        return;
    }
    if (const SelectedThread* selected = inspection_.thread()) {
        if (selected->launch == inspection_.launch_id()) {
            cursor_ = picture_.drawn_thread(selected->thread);
        }
        return;
    }
    std::set<ThreadId> touching;
    for (const Access& access : inspection_.accesses()) {
        if (access.launch == inspection_.launch_id()) {
            touching.insert(picture_.drawn_thread(access.thread));
        }
    }
    lit_.assign(touching.begin(), touching.end());
}

void GridView::follow_selection() {
    find_lit_threads();
    if (cursor_) {
        bring_into_view(*cursor_);
    } else if (!lit_.empty()) {
        bring_into_view(lit_.front());
    }
    viewport()->update();
}

// The layout always leaves room for a scroll bar, so that one appearing cannot change it.
QSizeF GridView::room() const {
    return {static_cast<double>(width() - verticalScrollBar()->sizeHint().width()),
            static_cast<double>(height())};
}

void GridView::lay_out() {
    const LaunchShape& shape = picture_.shape();
    if (picture_.blank()) {
        layout_ = {};
    } else {
        if (rule_ != ZoomRule::manual) {
            zoom_ = rule_ == ZoomRule::opening ? GridLayout::opening_zoom(shape, room())
                                               : GridLayout::fitting_zoom(shape, room());
        }
        layout_ = GridLayout(shape, zoom_, room());
    }
    scroll_to(origin_);
    emit view_changed();
}

void GridView::scroll_to(QPointF origin) {
    const QScopedValueRollback placing(placing_bars_, true);
    // Not from the viewport's size, which follows a new scroll bar only later.
    const double spare_x = std::max(0.0, layout_.size().width() - room().width());
    const int bar_height = spare_x > 0 ? horizontalScrollBar()->sizeHint().height() : 0;
    const double spare_y = std::max(0.0, layout_.size().height() - height() + bar_height);
    origin_ = {std::round(std::clamp(origin.x(), 0.0, spare_x)),
               std::round(std::clamp(origin.y(), 0.0, spare_y))};
    scroll_unit_ = std::max({1.0, spare_x / 1e9, spare_y / 1e9});
    const auto place = [this](QScrollBar* bar, double range, double value, int page) {
        bar->setRange(0, static_cast<int>(std::ceil(range / scroll_unit_)));
        bar->setPageStep(std::max(1, static_cast<int>(page / scroll_unit_)));
        bar->setSingleStep(std::max(1, static_cast<int>(24 / scroll_unit_)));
        bar->setValue(static_cast<int>(value / scroll_unit_));
    };
    place(horizontalScrollBar(), spare_x, origin_.x(), viewport()->width());
    place(verticalScrollBar(), spare_y, origin_.y(), viewport()->height());
    viewport()->update();
}

void GridView::scrollContentsBy(int /*dx*/, int /*dy*/) {
    if (!placing_bars_) {
        origin_ =
            QPointF(horizontalScrollBar()->value(), verticalScrollBar()->value()) * scroll_unit_;
        viewport()->update();
    }
}

// About the selection if that is in view, and else about the first thread in view.
void GridView::zoom_by(double factor) {
    const std::optional<ThreadId> held = lit_.empty() ? cursor_ : lit_.front();
    const QRectF view(viewport()->rect());
    if (held && view.intersects(box_of(*held))) {
        zoom_holding(zoom_ * factor, *held, box_of(*held).center());
        bring_into_view(*held);
    } else if (!picture_.blank()) {
        zoom_holding(zoom_ * factor, layout_.thread_near(origin_), view.center());
    }
}

void GridView::zoom_about(double zoom, QPointF anchor) {
    if (!picture_.blank()) {
        zoom_holding(zoom, layout_.thread_near(origin_ + anchor), anchor);
    }
}

// `held` comes to lie at `anchor`, though a 1D grid flows anew around it.
void GridView::zoom_holding(double zoom, ThreadId held, QPointF anchor) {
    const double farthest = GridLayout::fitting_zoom(picture_.shape(), room());
    zoom_ = std::clamp(zoom, farthest, GridLayout::closest_zoom);
    rule_ = ZoomRule::manual;
    lay_out();
    scroll_to(layout_.box_of(held).center() - anchor);
}

void GridView::bring_into_view(ThreadId thread) {
    const QRectF box = box_of(thread);
    const QRectF view(QPointF(), room() - QSizeF(0, horizontalScrollBar()->sizeHint().height()));
    QPointF shift;
    if (box.left() < 0 || box.right() > view.right()) {
        shift.setX(box.center().x() - view.center().x());
    }
    if (box.top() < 0 || box.bottom() > view.bottom()) {
        shift.setY(box.center().y() - view.center().y());
    }
    scroll_to(origin_ + shift);
}

void GridView::choose(ThreadId thread) {
    const std::optional<ThreadId> own = picture_.own_thread(thread);
    inspection_.select(own ? Selection(SelectedThread{inspection_.launch_id(), *own})
                           : Selection());
    cursor_ = thread;
    bring_into_view(thread);
    setAccessibleDescription(picture_.description(thread));
}

std::optional<ThreadId> GridView::thread_at(QPointF point) const {
    if (picture_.blank()) {
        return std::nullopt;
    }
    const ThreadId thread = layout_.thread_near(origin_ + point);
    return box_of(thread).adjusted(-2, -2, 2, 2).contains(point) ? std::optional(thread)
                                                                 : std::nullopt;
}

QString GridView::tip_at(QPointF point) const {
    const std::optional<ThreadId> thread = thread_at(point);
    if (!thread) {
        return {};
    }
    if (layout_.shows_threads()) {
        return picture_.description(*thread);
    }
    const Dim3 grid = picture_.shape().grid;
    const auto name = [&](std::uint64_t block) {
        return qt_text(position_text(grid.position_of(block), grid.rank()));
    };
    const std::vector<BlockSpan> spans = layout_.blocks_of(layout_.tile_of(thread->block));
    const std::uint64_t last = spans.back().first + spans.back().count - 1;
    QStringList lines{last == thread->block
                          ? tr("block %1").arg(name(last))
                          : tr("blocks %1 to %2").arg(name(thread->block), name(last))};
    const StateCounts counts = picture_.counts(spans);
    for (std::size_t state = 0; state < counts.size(); ++state) {
        if (counts[state] != 0) {
            lines << state_name(static_cast<ThreadState>(state)) + ": " + count_text(counts[state]);
        }
    }
    return (lines << tr("Double-click to see the threads.")).join('\n');
}

QString GridView::why_blank() const {
    const Recording* recording = inspection_.recording();
    if (recording == nullptr) {
        return tr("The threads appear here once the program has run.");
    }
    if (const Launch* launch = inspection_.launch()) {
        return launch->started ? tr("This launch is too large to draw.")
                               : tr("No thread of this launch ran.");
    }
    return recording->status == Status::compile_error
               ? tr("Nothing ran: the program does not compile.")
               : tr("No kernel launch was recorded.");
}

// A summary's squares have no room to say "not run", so one label says it for all of them.
void GridView::paint_refusal(QPainter& painter) const {
    const Launch* launch = inspection_.launch();
    if (launch == nullptr || launch->started || layout_.shows_threads()) {
        return;
    }
    QString text = tr("No thread of this launch ran");
    if (inspection_.revealed()) {
        text += '\n' + qt_text(launch->error_name);
    }
    painter.setFont(text_font(14, QFont::DemiBold));
    const QRectF drawn(0, 0, room().width(), std::min(room().height(), layout_.size().height()));
    QRectF box = painter.boundingRect(drawn, Qt::AlignCenter, text).adjusted(-16, -10, 16, 10);
    box.moveTop(std::max(box.top(), 0.0));
    paint_box(painter, box, theme().card, QPen(theme().faint));
    painter.setPen(theme().text);
    painter.drawText(box, Qt::AlignCenter, text);
}

void GridView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    if (picture_.blank()) {
        paint_placeholder(painter, viewport()->rect(), why_blank());
        return;
    }
    const QRectF view(viewport()->rect());
    GridPainter(painter, picture_, layout_, view.translated(origin_)).paint();
    paint_refusal(painter);
    QRectF last;
    for (const ThreadId thread : lit_) {
        const QRectF box = box_of(thread);
        if (box != last && box.intersects(view)) {
            paint_emphasis(painter, box, Emphasis::lit);
            last = box;
        }
    }
    if (cursor_ && box_of(*cursor_).intersects(view)) {
        paint_emphasis(painter, box_of(*cursor_), Emphasis::selected);
    }
}

void GridView::resizeEvent(QResizeEvent* /*event*/) {
    lay_out();
}

void GridView::wheelEvent(QWheelEvent* event) {
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        const double notches = event->angleDelta().y() / 120.0;
        zoom_about(zoom_ * std::pow(zoom_step, notches / 2), event->position());
    } else {
        QAbstractScrollArea::wheelEvent(event);
    }
}

void GridView::mousePressEvent(QMouseEvent* event) {
    if (const std::optional<ThreadId> thread = thread_at(event->position())) {
        choose(*thread);
    } else {
        inspection_.select({});
    }
}

void GridView::mouseDoubleClickEvent(QMouseEvent* event) {
    zoom_about(std::max(zoom_, reading_zoom), event->position());
}

void GridView::keyPressEvent(QKeyEvent* event) {
    if (picture_.blank()) {
        event->ignore();
        return;
    }
    const LaunchShape& shape = picture_.shape();
    const auto step = [&](int dx, int dy) {
        choose(cursor_ ? neighbour_of(shape, *cursor_, dx, dy) : layout_.thread_near(origin_));
    };
    switch (event->key()) {
    case Qt::Key_Left:
        return step(-1, 0);
    case Qt::Key_Right:
        return step(1, 0);
    case Qt::Key_Up:
        return step(0, -1);
    case Qt::Key_Down:
        return step(0, 1);
    case Qt::Key_Home:
        return choose({});
    case Qt::Key_End:
        return choose(
            {shape.grid.count() - 1, static_cast<std::uint32_t>(shape.block.count() - 1)});
    case Qt::Key_Escape:
        return inspection_.select({});
    default:
        return QAbstractScrollArea::keyPressEvent(event);
    }
}

bool GridView::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QAbstractScrollArea::viewportEvent(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plain_tip(tip_at(help->pos())), viewport());
    return true;
}

} // namespace warpglass::gui

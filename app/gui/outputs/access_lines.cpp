#include "app/gui/outputs/access_lines.h"

#include "app/gui/theme/theme.h"

#include <QEvent>
#include <QLabel>
#include <QPainterPath>
#include <QStyle>

#include <algorithm>
#include <cmath>
#include <set>

namespace warpglass::gui {
namespace {

constexpr std::size_t most_access_lines = 160;

// From the thread's side that faces the value. A read and a write of one value lie side by side.
QPainterPath curve_of(const AccessLines::Line& line, QPointF heading) {
    const auto on_edge = [&](const QRectF& box, double facing) {
        const double beside = std::min(box.width() / 6, 5.0) * (line.write ? 1 : -1);
        return box.center() +
               facing * QPointF(heading.x() * box.width(), heading.y() * box.height()) / 2 +
               beside * QPointF(std::abs(heading.y()), std::abs(heading.x()));
    };
    const QPointF from = on_edge(line.thread, 1);
    const QPointF to = on_edge(line.value, -1);
    const QPointF bend = heading * std::abs(QPointF::dotProduct(to - from, heading)) / 2;
    QPainterPath path(from);
    path.cubicTo(from + bend, to - bend, to);
    return path;
}

// From corner to corner, along the gaps between cells, and so clear of their numbers. A write takes
// the gap below or to the right, and a read the other.
QPainterPath route_of(const AccessLines::Line& line, QPointF heading) {
    const QPointF across(std::abs(heading.y()), std::abs(heading.x()));
    const auto reach = [](const QRectF& box, QPointF way) {
        return box.center() + QPointF(way.x() * box.width(), way.y() * box.height()) / 2;
    };
    const auto corner = [&](const QRectF& box, double facing) {
        const QPointF side = across * (line.write ? 1 : -1);
        return reach(box, facing * heading + side) + side * 1.5 - facing * heading * 3;
    };
    const auto at_rim = [&](QPointF point, const QRectF& area, double facing) {
        return point +
               heading * QPointF::dotProduct(reach(area, facing * heading) - point, heading);
    };
    const QPointF from = corner(line.thread, 1);
    const QPointF to = corner(line.value, -1);
    const QPointF leaves = at_rim(from, line.threads_area, 1);
    const QPointF enters = at_rim(to, line.values_area, -1) - heading * 6;
    const QPointF bend = heading * std::abs(QPointF::dotProduct(enters - leaves, heading)) * 0.7;
    QPainterPath path(from);
    path.lineTo(leaves);
    path.cubicTo(leaves + bend, enters - bend, enters);
    path.lineTo(to);
    return path;
}

// Lines in one gap cannot be told apart, which matters only if they have no end in common.
bool can_share_gaps(const std::vector<AccessLines::Line>& lines) {
    constexpr double numbered_cell_height = 20;
    const auto all_at_one = [&](QRectF AccessLines::Line::*end) {
        return std::ranges::all_of(lines, [&](const auto& line) {
            return line.*end == lines.front().*end && line.thread.height() >= numbered_cell_height;
        });
    };
    return all_at_one(&AccessLines::Line::thread) || all_at_one(&AccessLines::Line::value);
}

void paint_arrow_head(QPainter& painter, QPointF tip, QPointF heading, double length) {
    const QPointF base = tip - heading * length;
    const QPointF beside = QPointF(heading.y(), heading.x()) * length / 2;
    painter.drawPolygon(QPolygonF{tip, base + beside, base - beside});
}

QRect worded_part(const QWidget& widget) {
    const auto* label = qobject_cast<const QLabel*>(&widget);
    return QStyle::alignedRect(Qt::LeftToRight,
                               label != nullptr ? label->alignment() : Qt::AlignLeft | Qt::AlignTop,
                               widget.size().boundedTo(widget.sizeHint()), widget.rect());
}

// Lines pass behind the headings, buttons and legends that lie between the two views.
QRegion clear_of_words(const QWidget& desk) {
    QRegion region(desk.rect());
    for (const QWidget* part : desk.findChildren<QWidget*>()) {
        if (part->isVisible() &&
            (part->inherits("QLabel") || part->inherits("QComboBox") ||
             part->inherits("QAbstractButton") || part->objectName().endsWith("legend"))) {
            region -= worded_part(*part).translated(part->mapTo(&desk, QPoint()));
        }
    }
    return region;
}

} // namespace

AccessLines::AccessLines(QWidget& over, GridView& grid, const Inspection& inspection)
    : QWidget(&over), grid_(grid), inspection_(inspection) {
    setObjectName("access_lines");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
    soon_.setSingleShot(true);
    connect(&soon_, &QTimer::timeout, this, &AccessLines::find_lines);
    connect(&inspection, &Inspection::selection_changed, &soon_, qOverload<>(&QTimer::start));
    watch(grid);
}

void AccessLines::add_view(ValuesView& view) {
    views_ << &view;
    watch(view);
    connect(&view, &QObject::destroyed, &soon_, qOverload<>(&QTimer::start));
}

void AccessLines::set_wanted(bool wanted) {
    wanted_ = wanted;
    find_lines();
}

// A view also moves on the screen when one of its ancestors does.
void AccessLines::watch(Canvas& canvas) {
    connect(&canvas, &Canvas::moved, &soon_, qOverload<>(&QTimer::start));
    for (QWidget* widget = &canvas; widget != nullptr; widget = widget->parentWidget()) {
        widget->installEventFilter(this);
    }
}

bool AccessLines::eventFilter(QObject* /*watched*/, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::Move || type == QEvent::Resize || type == QEvent::Show ||
        type == QEvent::Hide) {
        soon_.start();
    }
    return false;
}

void AccessLines::add_lines_to(const ValuesView& view) {
    const QPoint grid_corner = grid_.viewport()->mapTo(parentWidget(), QPoint());
    const QPoint view_corner = view.viewport()->mapTo(parentWidget(), QPoint());
    const QRectF grid_area(grid_.viewport()->rect());
    std::set<std::tuple<ThreadId, std::uint64_t, bool>> drawn;
    for (const Touch& touch : view.touches()) {
        const std::optional<ThreadId> thread = touch.launch == inspection_.launch_id()
                                                   ? grid_.picture().drawn_thread(touch.thread)
                                                   : std::nullopt;
        if (!thread) {
            continue;
        }
        const bool write = touch.kind != AccessKind::read;
        const QRectF from = grid_.box_of(*thread);
        const QRectF to = view.box_of(touch.index);
        if (grid_area.contains(from.center()) && view.open_area().contains(to.center()) &&
            drawn.emplace(*thread, touch.index, write).second) {
            lines_.push_back({(from & grid_area).translated(grid_corner),
                              (to & view.open_area()).translated(view_corner), write,
                              grid_area.translated(grid_corner),
                              view.open_area().translated(view_corner)});
        }
    }
}

void AccessLines::find_lines() {
    lines_.clear();
    views_.removeAll(nullptr);
    for (const QPointer<ValuesView>& view : views_) {
        if (wanted_ && grid_.isVisible() && view->isVisible() && !grid_.picture().blank() &&
            parentWidget()->isAncestorOf(view)) {
            add_lines_to(*view);
        }
    }
    const std::size_t found = lines_.size();
    if (found > most_access_lines) {
        for (std::size_t kept = 0; kept < most_access_lines; ++kept) {
            lines_[kept] = lines_[kept * found / most_access_lines];
        }
        lines_.resize(most_access_lines);
    }
    setGeometry(parentWidget()->rect());
    setVisible(found != 0);
    raise();
    update();
}

void AccessLines::paintEvent(QPaintEvent* /*event*/) {
    const bool few = lines_.size() <= 8;
    const bool in_gaps = few && can_share_gaps(lines_);
    const QRectF grid(grid_.mapTo(parentWidget(), QPoint()), grid_.size());
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setClipRegion(clear_of_words(*parentWidget()));
    for (const Line& line : lines_) {
        const QPointF value = line.value.center();
        const QPointF heading = value.y() > grid.bottom() && value.x() < grid.right()
                                    ? QPointF(0, 1)
                                    : QPointF(value.x() < grid.left() ? -1 : 1, 0);
        QColor color = line.write ? theme().accent : theme().right;
        color.setAlphaF(few ? 0.9F : 0.55F);
        const QPainterPath path = in_gaps ? route_of(line, heading) : curve_of(line, heading);
        const QPointF arriving = line.write ? heading : -heading;
        painter.strokePath(path,
                           QPen(color, few ? 1.8 : 1, line.write ? Qt::SolidLine : Qt::DashLine));
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        paint_arrow_head(painter, path.pointAtPercent(line.write ? 1 : 0), arriving, few ? 8 : 5);
    }
}

} // namespace warpglass::gui

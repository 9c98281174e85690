#include "app/gui/grid/grid_view.h"

#include "app/gui/common/painting.h"
#include "app/gui/common/text.h"
#include "app/gui/grid/minimap.h"
#include "app/gui/theme/theme.h"

#include <QJsonArray>
#include <QScrollBar>

#include <set>

namespace warpglass::gui {

GridView::GridView(Inspection& inspection)
    : Canvas("thread_grid", tr("Thread grid")), inspection_(inspection),
      minimap_(new Minimap(this)) {
    constexpr int resting_milliseconds = 600;
    detail_timer_.setSingleShot(true);
    detail_timer_.setInterval(resting_milliseconds);
    connect(&detail_timer_, &QTimer::timeout, this, &GridView::want_detail_in_view);
    connect(&inspection, &Inspection::changed, this, &GridView::reload);
    connect(&inspection, &Inspection::launch_changed, this, &GridView::reload);
    connect(&inspection, &Inspection::selection_changed, this, &GridView::follow_selection);
    connect(&inspection, &Inspection::moment_changed, this, &GridView::follow_moment);
    connect(this, &Canvas::moved, this, &GridView::follow_view);
    connect(minimap_, &Minimap::pointed_at, this, [this](ThreadId thread) {
        scroll_to(layout_.box_of(thread).center() - viewport()->rect().center());
    });
    reload();
}

QRectF GridView::box_of(ThreadId thread) const {
    return layout_.box_of(thread).translated(-origin());
}

std::optional<ThreadId> GridView::first_in_mapped_view() const {
    return minimap_->isHidden() ? std::nullopt : std::optional(layout_.thread_near(origin()));
}

bool GridView::would_show_threads(int more_height) const {
    return GridLayout::fitting_zoom(picture_.shape(), room() + QSizeF(0, more_height)) >=
           GridLayout::thread_zoom;
}

std::vector<LegendEntry> GridView::legend() const {
    if (picture_.blank()) {
        return {};
    }
    const LaneCursor lanes(inspection_);
    if (lanes.stepping() && !coloring_) {
        return lanes.legend();
    }
    std::vector<LegendEntry> entries = coloring_ ? coloring_->legend() : std::vector<LegendEntry>();
    const StateCounts counts = picture_.totals();
    for (std::size_t index = counts.size(); index-- > 0;) {
        const auto state = static_cast<ThreadState>(index);
        const StateLook look = look_of(state);
        if (counts[index] != 0 && (!coloring_ || look.fault || look.hollow)) {
            entries.push_back({count_text(counts[index]) + ' ' + state_name(state), look.icon,
                               look.ink, look.fault});
        }
    }
    return entries;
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

void GridView::set_color_by(ColorBy by) {
    if (std::exchange(color_by_, by) != by) {
        recolor();
        detail_timer_.start();
    }
}

void GridView::set_slice(std::optional<picture::Slice> slice) {
    const std::optional<picture::Slice> before = picture_.slice();
    if (slice == before) {
        return;
    }
    if (!slice || !before || slice->axis != before->axis) {
        rule_ = ZoomRule::opening;
    }
    picture_.set_slice(slice);
    hold_.reset();
    mapped_size_ = {};
    find_lit_threads();
    lay_out();
}

void GridView::compare_with(const GridView& other) {
    other_ = &other;
    connect(&other, &GridView::view_changed, viewport(), qOverload<>(&QWidget::update));
}

QJsonObject GridView::settings() const {
    QJsonObject settings{{"color", color_by_names.at(static_cast<std::size_t>(color_by_))}};
    if (const std::optional<picture::Slice>& slice = picture_.slice()) {
        settings["slice"] = static_cast<qint64>(slice->index);
        settings["slice_axis"] = picture::name_of(slice->axis);
    }
    if (rule_ == ZoomRule::manual && !picture_.blank()) {
        const ThreadId middle = layout_.thread_near(origin() + viewport()->rect().center());
        settings["zoom"] = zoom_;
        settings["middle"] =
            QJsonArray{static_cast<qint64>(middle.block), static_cast<qint64>(middle.thread)};
    } else if (rule_ == ZoomRule::fitting) {
        settings["fit"] = true;
    }
    return settings;
}

void GridView::apply(const QJsonObject& settings) {
    set_color_by(choice_named<ColorBy>(color_by_names, settings["color"].toString())
                     .value_or(ColorBy::state));
    waiting_settings_ = picture_.blank() ? std::optional(settings) : std::nullopt;
    if (picture_.blank()) {
        return;
    }
    const auto axis = choice_named<picture::SliceAxis>(picture::slice_axis_names,
                                                       settings["slice_axis"].toString());
    set_slice(picture::Slice{axis.value_or(picture::SliceAxis::z),
                             static_cast<std::uint64_t>(settings["slice"].toInteger(-1))});
    rule_ = settings["fit"].toBool() ? ZoomRule::fitting : ZoomRule::opening;
    lay_out();
    const ThreadId middle{static_cast<std::uint64_t>(settings["middle"][0].toInteger()),
                          static_cast<std::uint32_t>(settings["middle"][1].toInteger())};
    const LaunchShape& shape = picture_.shape();
    if (settings["zoom"].toDouble() > 0 && middle.block < shape.grid.count() &&
        middle.thread < shape.block.count()) {
        zoom_holding(settings["zoom"].toDouble(), middle, viewport()->rect().center());
    }
}

void GridView::reload() {
    const LaunchPicture previous = std::exchange(picture_, LaunchPicture(inspection_));
    const bool same_shape = !previous.blank() && previous.whole_shape() == picture_.whole_shape();
    if (same_shape) {
        picture_.set_slice(previous.slice());
    } else {
        rule_ = ZoomRule::opening;
        hold_.reset();
        rubber_band_.reset();
    }
    coloring_.reset();
    mapped_size_ = {};
    find_lit_threads();
    lay_out();
    if (!same_shape) {
        scroll_to({});
    }
    recolor();
    if (waiting_settings_) {
        apply(QJsonObject(*waiting_settings_));
    }
    // Only the user's own moves ask for blocks, or each answer would bring the next question.
    const Recording* recording = inspection_.recording();
    if (color_by_ != ColorBy::branch || recording == nullptr || recording->focus.steps) {
        detail_timer_.stop();
    }
}

void GridView::recolor() {
    constexpr std::size_t slight_trace = 20'000;
    const Launch* launch = inspection_.launch();
    const bool colorable = launch != nullptr && launch->started && !picture_.blank();
    const ColorBy by = colorable ? color_by_ : ColorBy::state;
    const bool slight = by == ColorBy::state || by == ColorBy::warp || by == ColorBy::index ||
                        (launch->trace.records.size() + launch->trace.steps.size() < slight_trace &&
                         launch->shape.threads() < warp_size * slight_trace);
    const auto show = [this](std::shared_ptr<const Coloring> coloring) {
        coloring_ = std::move(coloring);
        redraw_minimap();
        viewport()->update();
        emit view_changed();
    };
    work_.start_unless(
        slight,
        [by, recording = inspection_.shared(), id = inspection_.launch_id()](
            const std::stop_token& /*stop*/) { return Coloring::make(by, recording, id); },
        show);
    if (!slight) {
        show(nullptr);
    }
}

void GridView::find_lit_threads() {
    cursor_.reset();
    far_end_.reset();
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
        if (access.launch != inspection_.launch_id()) {
            continue;
        }
        if (const std::optional<ThreadId> drawn = picture_.drawn_thread(access.thread)) {
            touching.insert(*drawn);
        }
    }
    lit_.assign(touching.begin(), touching.end());
}

void GridView::find_outlines() {
    outlines_.clear();
    const auto add = [this](ThreadId thread) {
        const QRectF box = layout_.box_of(thread);
        if (outlines_.empty() || outlines_.back() != box) {
            outlines_.push_back(box);
        }
    };
    std::ranges::for_each(lit_, add);
    const SelectedThread* selected = inspection_.thread();
    if (selected != nullptr && selected->launch == inspection_.launch_id() && !picture_.blank()) {
        for (const ThreadId own : inspection_.threads()) {
            if (const std::optional<ThreadId> drawn = picture_.drawn_thread(own)) {
                add(*drawn);
            }
        }
    }
}

// Changes the slice if it must.
void GridView::show_whole_thread(ThreadId whole) {
    if (picture_.slice() && !picture_.sliced_thread(whole)) {
        set_slice(picture::slice_through(picture_.whole_shape(), picture_.slice()->axis, whole));
    }
    bring_into_view(box_of(picture_.sliced_thread(whole).value_or(ThreadId{})));
}

void GridView::follow_selection() {
    find_lit_threads();
    find_outlines();
    const SelectedThread* selected = inspection_.thread();
    if (selected != nullptr && selected->launch == inspection_.launch_id() && !picture_.blank()) {
        show_whole_thread(picture_.whole_of_own(selected->thread));
    } else if (!lit_.empty()) {
        bring_into_view(box_of(lit_.front()));
    }
    viewport()->update();
}

void GridView::follow_moment() {
    const std::optional<ThreadId> running = LaneCursor(inspection_).running();
    if (running && !picture_.blank()) {
        show_whole_thread(picture_.whole_of_own(*running));
    }
    viewport()->update();
    emit view_changed();
}

void GridView::lay_out() {
    constexpr double most_screens_unmapped = 1.2;
    const LaunchShape& shape = picture_.shape();
    bool mapped = false;
    if (rule_ == ZoomRule::manual && !picture_.blank()) {
        const QSizeF needed = GridLayout(shape, zoom_, size()).size() / most_screens_unmapped;
        mapped = needed.width() > width() || needed.height() > height();
    }
    place_minimap(mapped);
    if (picture_.blank()) {
        layout_ = {};
    } else {
        if (rule_ != ZoomRule::manual) {
            zoom_ = rule_ == ZoomRule::opening ? GridLayout::opening_zoom(shape, room())
                                               : GridLayout::fitting_zoom(shape, room());
        }
        layout_ = GridLayout(shape, zoom_, room());
    }
    if (mapped_size_ != minimap_->size()) {
        redraw_minimap();
    }
    find_outlines();
    set_extent(layout_.size());
    emit view_changed();
}

// In a margin of its own, so that it hides no thread.
void GridView::place_minimap(bool wanted) {
    constexpr int gap = 6;
    const int side = std::clamp(width() / 6, 48, 110);
    const int margin = wanted ? side + gap : 0;
    if (viewportMargins().right() != margin) {
        setViewportMargins(0, 0, margin, 0);
    }
    minimap_->setGeometry(static_cast<int>(room().width()) + gap, 0, side,
                          height() - horizontalScrollBar()->sizeHint().height());
    minimap_->setVisible(wanted);
}

void GridView::redraw_minimap() {
    mapped_size_ = {};
    if (!minimap_->isHidden()) {
        minimap_->show_scene({.picture = picture_, .coloring = coloring_.get(), .lettered = false});
        mapped_size_ = minimap_->size();
    }
}

// At the crossings of a net that is laid over the viewport.
std::vector<ThreadId> GridView::threads_across_view(int steps) const {
    std::vector<ThreadId> threads;
    for (int down = 0; down <= steps; ++down) {
        for (int across = 0; across <= steps; ++across) {
            const QPointF point(room().width() * across / steps, room().height() * down / steps);
            threads.push_back(layout_.thread_near(origin() + point));
        }
    }
    return threads;
}

void GridView::follow_view() {
    if (!minimap_->isHidden()) {
        minimap_->show_view(threads_across_view(2));
    }
    detail_timer_.start();
}

// Close up, or in a colouring that needs them, the accesses of the blocks in view are worth a run.
// Branches need every line too, since an arm may touch no memory.
void GridView::want_detail_in_view() {
    constexpr int net_steps = 24;
    constexpr std::uint64_t most_threads_stepped = 8192;
    if (picture_.blank() || inspection_.launch() == nullptr || !isVisible()) {
        return;
    }
    const bool few = picture_.whole_shape().threads() <= most_threads_stepped;
    // On a GPU the steps would be the simulator's, which takes asking.
    const Recording& recording = *inspection_.recording();
    const bool steps = color_by_ == ColorBy::branch && !recording.replay &&
                       recording.build == BuildKind::as_written &&
                       (recording.engine == Engine::sim || recording.focus.steps);
    const bool read = layout_.cell_box({}, {}).height() >= GridLayout::three_lines_height ||
                      color_by_ == ColorBy::branch || color_by_ == ColorBy::accesses;
    if (!read || (!layout_.shows_threads() && !few)) {
        return;
    }
    const std::vector<ThreadId> threads = threads_across_view(net_steps);
    picture_.fetch_deeds(threads);
    std::set<std::uint64_t> blocks;
    for (const ThreadId thread : threads) {
        const std::optional<ThreadId> own = picture_.own_thread(thread);
        if (own && (steps || picture_.lacks_detail(thread))) {
            blocks.insert(own->block);
        }
    }
    Focus focus{.steps = steps};
    for (const std::uint64_t block : blocks) {
        if (!focus.blocks.empty() &&
            focus.blocks.back().first + focus.blocks.back().count == block) {
            ++focus.blocks.back().count;
        } else {
            focus.blocks.push_back({inspection_.launch_id(), block});
        }
    }
    if (!blocks.empty()) {
        inspection_.want_detail(focus);
    }
}

// About the selection if that is in view; or else about the middle, unless the start is in view.
void GridView::zoom_by(double factor) {
    const std::optional<ThreadId> held = lit_.empty() ? cursor_ : lit_.front();
    const QRectF view(viewport()->rect());
    if (held && view.intersects(box_of(*held))) {
        zoom_holding(zoom_ * factor, *held, box_of(*held).center());
        bring_into_view(box_of(*held));
    } else if (!origin().isNull()) {
        zoom_about(factor, view.center());
    } else if (!picture_.blank()) {
        zoom_holding(zoom_ * factor, {}, view.center());
    }
}

void GridView::zoom_about(double factor, QPointF anchor) {
    constexpr double steady = 8;
    if (picture_.blank()) {
        return;
    }
    if (!hold_ || (hold_->anchor - anchor).manhattanLength() > steady ||
        !box_of(hold_->thread).intersects(viewport()->rect())) {
        hold_ = {anchor, layout_.thread_near(origin() + anchor)};
    }
    zoom_holding(zoom_ * factor, hold_->thread, anchor);
}

// `held` comes to lie at `anchor`, though a 1D grid flows anew around it.
void GridView::zoom_holding(double zoom, ThreadId held, QPointF anchor) {
    const double farthest = GridLayout::fitting_zoom(picture_.shape(), room());
    zoom_ = std::clamp(zoom, farthest, GridLayout::closest_zoom);
    rule_ = zoom > farthest ? ZoomRule::manual : ZoomRule::fitting;
    lay_out();
    scroll_to(layout_.box_of(held).center() - anchor);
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

GridScene GridView::scene() const {
    return {picture_, coloring_.get(), LaneCursor(inspection_),
            other_ != nullptr ? &other_->picture_ : nullptr};
}

void GridView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    if (picture_.blank()) {
        paint_placeholder(painter, viewport()->rect(), why_blank());
        return;
    }
    const QRectF area = QRectF(viewport()->rect()).translated(origin());
    GridPainter(painter, scene(), layout_, area).paint();
    paint_refusal(painter);
    for (const QRectF& box : outlines_) {
        if (box.intersects(area)) {
            paint_emphasis(painter, box.translated(-origin()),
                           lit_.empty() ? Emphasis::selected : Emphasis::lit);
        }
    }
    if (cursor_ && layout_.box_of(*cursor_).intersects(area)) {
        paint_emphasis(painter, box_of(*cursor_), Emphasis::selected);
    }
    if (rubber_band_ && !rubber_band_->isNull()) {
        painter.setPen(QPen(theme().text, 1, Qt::DashLine));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(QRectF(rubber_band_->p1(), rubber_band_->p2()).translated(-origin()));
    }
}

void GridView::resizeEvent(QResizeEvent* /*event*/) {
    if (rule_ == ZoomRule::manual && !picture_.blank()) { // a 1D grid flows anew, around its place
        const ThreadId first = layout_.thread_near(origin());
        const double top = box_of(first).top();
        lay_out();
        scroll_to({origin().x(), layout_.box_of(first).top() - top});
        return;
    }
    lay_out();
    // Cells that grow with the room would push the thread of interest out of sight.
    if (rule_ != ZoomRule::opening || picture_.blank()) {
        return;
    }
    std::optional<ThreadId> own = LaneCursor(inspection_).running();
    const SelectedThread* selected = inspection_.thread();
    if (!own && selected != nullptr && selected->launch == inspection_.launch_id()) {
        own = selected->thread;
    }
    if (const std::optional<ThreadId> drawn = own ? picture_.drawn_thread(*own) : std::nullopt) {
        bring_into_view(box_of(*drawn));
    }
}

} // namespace warpglass::gui

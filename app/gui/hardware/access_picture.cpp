#include "app/gui/hardware/access_picture.h"

#include "app/gui/common/chart.h"
#include "app/gui/common/data_colors.h"
#include "app/gui/common/painting.h"
#include "app/gui/common/text.h"
#include "app/gui/theme/theme.h"
#include "core/recording/queries.h"

#include <QKeyEvent>
#include <QPainterPath>
#include <QToolTip>

#include <algorithm>

namespace warpglass::gui {
namespace {

constexpr double row_name_width = 56;
constexpr double lane_height = 24;
constexpr double bank_height = 18;
constexpr double sector_height = 26;
constexpr double sector_label_height = 18;

bool holds_lane(LaneMask lanes, unsigned lane) {
    return (lanes >> lane & 1U) != 0;
}

// A sector that does not follow the last one stands apart.
double gap_before(const std::vector<picture::Sector>& sectors, std::size_t index) {
    if (index == 0) {
        return 0;
    }
    return sectors[index - 1].offset + picture::sector_bytes == sectors[index].offset ? 3 : 10;
}

} // namespace

AccessPicture::AccessPicture() {
    setObjectName("access_picture");
    setAccessibleName(tr("The lanes of a warp, and the memory that they reach"));
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(240, 96);
}

void AccessPicture::show_access(std::shared_ptr<const Recording> recording,
                                picture::WarpAccess access) {
    recording_ = std::move(recording);
    access_ = std::move(access);
    update();
}

void AccessPicture::show_nothing(const QString& why) {
    recording_.reset();
    access_.reset();
    why_empty_ = why;
    update();
}

void AccessPicture::light(LaneMask lanes) {
    lit_ = lanes;
    update();
}

QRectF AccessPicture::field() const {
    return {row_name_width, 3, width() - row_name_width - 3, std::min(height() - 6.0, 520.0)};
}

QRectF AccessPicture::lane_box(unsigned lane) const {
    const double pitch = field().width() / warp_size;
    return {field().left() + lane * pitch, field().top(), pitch - 2, lane_height};
}

QRectF AccessPicture::bank_box(unsigned bank) const {
    const double links = std::clamp(field().height() * 0.24, 20.0, 90.0);
    const QRectF above = lane_box(bank);
    return {above.left(), above.bottom() + links, above.width(), bank_height};
}

std::vector<AccessPicture::Target> AccessPicture::sector_targets() const {
    const std::vector<picture::Sector>& sectors = access()->sectors;
    double gaps = 0;
    for (std::size_t index = 0; index < sectors.size(); ++index) {
        gaps += gap_before(sectors, index);
    }
    const auto count = static_cast<double>(sectors.size());
    const double squeeze = std::min(1.0, field().width() / 4 / std::max(gaps, 1.0));
    const double side = std::min((field().width() - gaps * squeeze) / count, field().width() / 4);
    const double top = std::min(field().bottom() - sector_height - sector_label_height, 200.0);
    double left = field().center().x() - (side * count + gaps * squeeze) / 2;
    std::vector<Target> targets;
    for (std::size_t index = 0; index < sectors.size(); ++index) {
        left += gap_before(sectors, index) * squeeze;
        targets.push_back(
            {{left, top, side, sector_height}, sectors[index].lanes, sectors[index].offset});
        left += side;
    }
    return targets;
}

std::vector<AccessPicture::Target> AccessPicture::bank_targets() const {
    const double top = bank_box(0).bottom() + 3;
    const double pitch = std::min((field().bottom() - top) / std::max(access()->taken, 1U), 24.0);
    std::vector<Target> targets;
    for (const picture::BankTurn& turn : access()->turns) {
        const QRectF span = bank_box(turn.bank) | bank_box(turn.bank + turn.banks - 1);
        targets.push_back({{span.left(), top + turn.pass * pitch, span.width(),
                            std::max(pitch - (pitch > 8 ? 2 : 1), 1.0)},
                           turn.lanes,
                           turn.offset});
    }
    return targets;
}

std::vector<AccessPicture::Target> AccessPicture::targets() const {
    return access()->shared ? bank_targets() : sector_targets();
}

QString AccessPicture::place_of(std::int64_t offset) const {
    return qt_text(place_text(*recording_, {.buffer = access()->record.buffer, .offset = offset}));
}

QString AccessPicture::index_of(std::int64_t offset) const {
    const QString place = place_of(offset);
    const qsizetype bracket = place.lastIndexOf('[');
    return bracket < 0 ? place : place.mid(bracket + 1).chopped(1);
}

void AccessPicture::paint_row_name(QPainter& painter, const QRectF& row,
                                   const QString& name) const {
    painter.setFont(text_font(11, QFont::DemiBold));
    painter.setPen(theme().muted);
    painter.drawText(QRectF(0, row.center().y() - 9, row_name_width - 4, 18), Qt::AlignVCenter,
                     name);
}

void AccessPicture::paint_lanes(QPainter& painter) const {
    paint_row_name(painter, lane_box(0), tr("lanes"));
    for (unsigned lane = 0; lane < warp_size; ++lane) {
        const QRectF box = lane_box(lane);
        const bool active = holds_lane(access()->record.lanes, lane);
        paint_box(painter, box, active ? theme().accent_soft : theme().card,
                  active ? QPen(Qt::NoPen) : QPen(theme().faint, 1, Qt::DashLine));
        paint_fitted(painter, box, QString::number(lane), 12,
                     active ? theme().accent : theme().muted, active ? QFont::Bold : QFont::Normal);
        paint_emphasis(painter, box, holds_lane(lit_, lane) ? Emphasis::selected : Emphasis::none);
    }
}

void AccessPicture::paint_link(QPainter& painter, unsigned lane, QPointF to, bool wasteful) const {
    const QPointF from(lane_box(lane).center().x(), lane_box(lane).bottom());
    const QPointF bend(0, (to.y() - from.y()) / 2);
    QPainterPath path(from);
    path.cubicTo(from + bend, to - bend, to);
    const bool singled_out = holds_lane(lit_, lane) && lit_ != access()->record.lanes;
    QColor color = wasteful ? theme().wrong : theme().accent;
    color.setAlphaF(0.7F);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.strokePath(path, singled_out ? QPen(theme().text, 2) : QPen(color, 1.2));
}

// Bytes that nobody asked for are moved all the same: those are hatched.
void AccessPicture::paint_sector(QPainter& painter, const QRectF& box,
                                 const picture::Sector& sector) const {
    const double byte = box.width() / picture::sector_bytes;
    const unsigned size = access()->record.size;
    if (sector.used != ~0U) {
        painter.fillRect(box, theme().wrong_soft);
        paint_hatch(painter, box, blended(theme().wrong, theme().wrong_soft, 0.5));
    }
    const double parting = byte * size >= 6 ? 1 : 0;
    for (unsigned first = 0; first < picture::sector_bytes; first += size) {
        const QRectF part(box.left() + first * byte, box.top(), size * byte, box.height());
        if ((sector.used >> first & 1U) != 0) {
            painter.fillRect(part, theme().card);
            painter.fillRect(part.adjusted(0, 0, -parting, 0), theme().accent);
            if (part.width() >= 24) {
                paint_fitted(painter, part.adjusted(1, 0, -2, 0), index_of(sector.offset + first),
                             11, theme().on_accent);
            }
        }
    }
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(theme().text, 1));
    painter.drawRect(box);
}

void AccessPicture::paint_sectors(QPainter& painter) const {
    const std::vector<Target> boxes = sector_targets();
    if (boxes.empty()) {
        return;
    }
    paint_row_name(painter, boxes.front().box, tr("sectors"));
    for (const picture::LaneAccess& lane : access()->lanes) {
        const auto target = std::ranges::find_if(
            boxes, [&](const Target& box) { return holds_lane(box.lanes, lane.lane); });
        const double middle =
            static_cast<double>(lane.offset - target->offset) + access()->record.size / 2.0;
        const double share = std::min(middle / picture::sector_bytes, 1.0);
        paint_link(painter, lane.lane,
                   target->box.topLeft() + QPointF(target->box.width() * share, 0), false);
    }
    double free_from = 0;
    for (std::size_t index = 0; index < boxes.size(); ++index) {
        const QRectF& box = boxes[index].box;
        paint_sector(painter, box, access()->sectors[index]);
        const QString label = place_of(boxes[index].offset);
        painter.setFont(code_font(11));
        const double length = painter.fontMetrics().horizontalAdvance(label);
        if (box.left() >= free_from && box.left() + length <= width()) {
            painter.setPen(theme().muted);
            painter.drawText(box.bottomLeft() + QPointF(0, sector_label_height - 4), label);
            free_from = box.left() + length + 8;
        }
    }
}

void AccessPicture::paint_banks(QPainter& painter) const {
    std::array<bool, picture::bank_count> used{};
    std::array<bool, picture::bank_count> crowded{};
    for (const picture::BankTurn& turn : access()->turns) {
        std::fill_n(used.begin() + turn.bank, turn.banks, true);
        std::fill_n(crowded.begin() + turn.bank, turn.conflict ? turn.banks : 0, true);
    }
    paint_row_name(painter, bank_box(0), tr("banks"));
    for (const picture::BankTurn& turn : access()->turns) {
        const QRectF span = bank_box(turn.bank) | bank_box(turn.bank + turn.banks - 1);
        for_each_lane(turn.lanes, [&](unsigned lane) {
            paint_link(painter, lane, {span.center().x(), span.top()}, crowded[turn.bank]);
        });
    }
    for (unsigned bank = 0; bank < picture::bank_count; ++bank) {
        paint_box(painter, bank_box(bank), used[bank] ? theme().border : theme().sunken,
                  crowded[bank] ? QPen(theme().wrong, 1.5) : QPen(Qt::NoPen));
        paint_fitted(painter, bank_box(bank), QString::number(bank), 11,
                     used[bank] ? theme().text : theme().muted);
    }
}

// Each row is one pass.
void AccessPicture::paint_turns(QPainter& painter) const {
    const std::vector<Target> boxes = bank_targets();
    for (std::size_t index = 0; index < boxes.size(); ++index) {
        const picture::BankTurn& turn = access()->turns[index];
        const QRectF& box = boxes[index].box;
        const QColor ink = turn.conflict ? theme().wrong : theme().accent;
        const QColor paper = turn.conflict ? theme().wrong_soft : theme().accent_soft;
        paint_box(painter, box, box.height() < 9 ? ink : paper, Qt::NoPen);
        paint_fitted(painter, box.adjusted(1, 0, -1, 0), index_of(turn.offset), 11, ink,
                     QFont::Bold);
        if ((turn.lanes & lit_) != 0 && box.height() >= 9 && lit_ != access()->record.lanes) {
            paint_emphasis(painter, box, Emphasis::selected);
        }
    }
    for (unsigned pass = 0; pass < access()->taken; ++pass) {
        const auto turn = std::ranges::find(access()->turns, pass, &picture::BankTurn::pass);
        if (turn == access()->turns.end()) {
            break;
        }
        const QRectF& row = boxes[turn - access()->turns.begin()].box;
        const bool last = pass + 1 == access()->taken;
        if (row.height() >= 11 || pass == 0 || last) {
            const double inwards = row.height() >= 11 ? 0 : (last ? -4 : 4);
            paint_row_name(painter, row.translated(0, inwards), tr("pass %1").arg(pass + 1));
        }
    }
}

void AccessPicture::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (!access_) {
        paint_placeholder(painter, rect(), why_empty_);
        return;
    }
    if (access_->shared) {
        paint_banks(painter);
        paint_turns(painter);
    } else {
        paint_sectors(painter);
    }
    paint_lanes(painter);
}

void AccessPicture::mousePressEvent(QMouseEvent* event) {
    if (!access_) {
        return;
    }
    LaneMask lanes = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
        lanes |= lane_box(lane).contains(event->position()) ? LaneMask{1} << lane : 0;
    }
    for (const Target& target : targets()) {
        const QRectF with_bank = target.box | QRectF(target.box.left(), bank_box(0).top(),
                                                     target.box.width(), bank_height);
        const bool on_bank = access_->shared && with_bank.contains(event->position()) &&
                             event->position().y() <= bank_box(0).bottom();
        lanes |= on_bank || target.box.contains(event->position()) ? target.lanes : 0;
    }
    if (lanes != 0) {
        emit lanes_chosen(lanes);
    }
}

void AccessPicture::keyPressEvent(QKeyEvent* event) {
    const bool right = event->key() == Qt::Key_Right;
    if (!access_ || (!right && event->key() != Qt::Key_Left)) {
        QWidget::keyPressEvent(event);
        return;
    }
    const unsigned from = lit_ == 0 ? (right ? warp_size - 1 : 0) : std::countr_zero(lit_);
    for (unsigned step = 1; step <= warp_size; ++step) {
        const unsigned lane = (right ? from + step : from + warp_size - step) % warp_size;
        if (holds_lane(access_->record.lanes, lane)) {
            setAccessibleDescription(tip_at(lane_box(lane).center()));
            emit lanes_chosen(LaneMask{1} << lane);
            return;
        }
    }
}

QString AccessPicture::tip_at(QPointF point) const {
    for (const picture::LaneAccess& lane : access()->lanes) {
        if (lane_box(lane.lane).contains(point)) {
            return tr("lane %1: %2").arg(lane.lane).arg(place_of(lane.offset));
        }
    }
    for (const Target& target : targets()) {
        if (target.box.contains(point)) {
            QStringList lanes;
            for_each_lane(target.lanes, [&](unsigned lane) { lanes << QString::number(lane); });
            return (access()->shared ? tr("%1\nfor lanes %2")
                                     : tr("32 bytes from %1\nfor lanes %2"))
                .arg(place_of(target.offset), lanes.join(", "));
        }
    }
    return {};
}

bool AccessPicture::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || !access_) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plain_tip(tip_at(help->pos())), this);
    return true;
}

} // namespace warpglass::gui

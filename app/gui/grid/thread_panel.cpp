#include "app/gui/grid/thread_panel.h"

#include "app/gui/common/text.h"
#include "app/gui/theme/theme.h"

#include <QPainter>

namespace warpglass::gui {

// The states that occur in the launch, each with its mark and its number of threads.
class StateLegend : public QWidget {
public:
    StateLegend() {
        setObjectName("legend");
        setFont(text_font(12));
    }

    void set_counts(const StateCounts& counts) {
        entries_.clear();
        QStringList all;
        for (std::size_t index = counts.size(); index-- > 0;) {
            const auto state = static_cast<ThreadState>(index);
            if (counts[index] != 0) {
                entries_.emplace_back(state, count_text(counts[index]) + ' ' + state_name(state));
                all << entries_.back().second;
            }
        }
        setAccessibleName(all.join(", "));
        setToolTip(all.join('\n'));
        updateGeometry();
        update();
    }

    [[nodiscard]] QSize sizeHint() const override {
        int total = 0;
        for (const auto& entry : entries_) {
            total += width_of(entry.second);
        }
        return {total, 18};
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        int left = 0;
        for (const auto& [state, text] : entries_) {
            const StateLook look = look_of(state);
            paint_icon(painter, QRectF(left, 0, 13, height()), look.icon, look.ink);
            const QRect box(left + 16, 0, width() - left - 16, height());
            painter.setPen(look.fault ? look.ink : theme().muted);
            painter.drawText(box, Qt::AlignVCenter,
                             fontMetrics().elidedText(text, Qt::ElideRight, box.width()));
            left += width_of(text);
        }
    }

private:
    [[nodiscard]] int width_of(const QString& text) const {
        return fontMetrics().horizontalAdvance(text) + 26;
    }

    std::vector<std::pair<ThreadState, QString>> entries_;
};

namespace {

QString launch_facts(const Launch& launch, bool revealed) {
    if (!launch.started) {
        if (!revealed) {
            return ThreadPanel::tr("not run");
        }
        return launch.emulated_refusal ? ThreadPanel::tr("refused (emulated limit)")
                                       : ThreadPanel::tr("refused");
    }
    if (launch.gpu_milliseconds) {
        return ThreadPanel::tr("%1 ms on the GPU").arg(*launch.gpu_milliseconds, 0, 'f', 3);
    }
    return {};
}

} // namespace

ThreadPanel::ThreadPanel(Inspection& inspection)
    : Card(tr("Threads")), inspection_(inspection), view_(new GridView(inspection)),
      chooser_(make_chooser("launch_chooser", tr("Launch"))),
      to_parent_(make_icon_button("to_parent", "up", tr("Go to the thread that launched this"))),
      facts_(new ElidedLabel("caption")),
      key_(new ElidedLabel("caption", ElidedLabel::Overflow::vanish)), legend_(new StateLegend) {
    auto* header = new QHBoxLayout;
    header->addWidget(make_optional_heading(tr("Threads")));
    header->addWidget(to_parent_);
    header->addWidget(chooser_);
    header->addWidget(facts_, 1);
    facts_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* footer = new QHBoxLayout;
    footer->setSpacing(0);
    footer->addWidget(legend_);
    footer->addWidget(key_, 1);
    footer->addSpacing(6);
    key_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    key_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    const auto add_zoom = [&](const char* icon, const QString& purpose, void (GridView::*zoom)()) {
        QToolButton* button = make_icon_button(icon, icon, purpose);
        connect(button, &QToolButton::clicked, view_, zoom);
        footer->addWidget(button);
    };
    add_zoom("minus", tr("Zoom out"), &GridView::zoom_out);
    add_zoom("plus", tr("Zoom in"), &GridView::zoom_in);
    add_zoom("fit", tr("Show the whole launch"), &GridView::zoom_to_fit);
    column()->addLayout(header);
    column()->addWidget(view_, 1);
    column()->addLayout(footer);

    connect(&inspection, &Inspection::changed, this, &ThreadPanel::show_launch);
    connect(&inspection, &Inspection::launch_changed, this, &ThreadPanel::show_launch);
    connect(view_, &GridView::view_changed, this, &ThreadPanel::show_key);
    connect(chooser_, &QComboBox::activated, this,
            [this](int index) { inspection_.show_launch(listed_.at(index)); });
    connect(to_parent_, &QToolButton::clicked, this, [this] {
        if (const std::optional<LaunchParent> origin = inspection_.launch()->parent) {
            inspection_.select(SelectedThread{origin->launch, origin->thread});
        }
    });
    show_launch();
}

void ThreadPanel::show_launch() {
    const Launch* launch = inspection_.launch();
    const LaunchPicture& picture = view_->picture();
    list_launches();
    to_parent_->setVisible(launch != nullptr && launch->parent);
    facts_->set_text(launch != nullptr ? launch_facts(*launch, inspection_.revealed()) : QString());
    legend_->set_counts(picture.blank() ? StateCounts{}
                                        : picture.counts({{0, picture.shape().grid.count()}}));
}

// The host's launches, and the child that is on show.
void ThreadPanel::list_launches() {
    constexpr std::size_t most_listed = 2000;
    const Recording* recording = inspection_.recording();
    listed_ = recording != nullptr ? host_launches(*recording) : std::vector<LaunchId>();
    const bool numbered = listed_.size() > 1;
    listed_.resize(std::min(listed_.size(), most_listed));
    auto current = std::ranges::lower_bound(listed_, inspection_.launch_id());
    if (inspection_.launch() != nullptr &&
        (current == listed_.end() || *current != inspection_.launch_id())) {
        current = listed_.insert(current, inspection_.launch_id());
    }
    QStringList titles;
    int number = 0;
    for (const LaunchId id : listed_) {
        const Launch& launch = recording->launches[id];
        const QString title = launch_title(launch.kernel, launch.shape);
        if (launch.parent) {
            titles << tr("child %1").arg(title);
        } else {
            titles << (numbered ? QString::number(++number) + ". " + title : title);
        }
    }
    fill_chooser(chooser_, titles, static_cast<int>(current - listed_.begin()));
}

void ThreadPanel::show_key() {
    const GridLayout& layout = view_->grid_layout();
    QString key;
    if (view_->picture().blank()) {
        key.clear();
    } else if (layout.shows_threads()) {
        const bool written = layout.cell_box({}, {}).height() >= GridLayout::three_lines_height;
        key = written ? tr("threadIdx over global index") : tr("a square is a thread");
    } else if (layout.blocks_per_tile() == 1) {
        key = tr("a square is a block");
    } else {
        key = tr("a square is %1 blocks").arg(count_text(layout.blocks_per_tile()));
    }
    key_->set_text(key);
}

} // namespace warpglass::gui

#include "app/gui/grid/thread_panel.h"

#include "app/gui/common/folding.h"
#include "app/gui/common/go_to_field.h"
#include "app/gui/common/text.h"
#include "app/gui/grid/slice_bar.h"

#include <climits>

namespace warpglass::gui {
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

QString scale_key(const GridLayout& layout) {
    if (layout.shows_threads()) {
        return layout.cell_box({}, {}).height() >= GridLayout::three_lines_height
                   ? ThreadPanel::tr("threadIdx over global index")
                   : ThreadPanel::tr("a square is a thread");
    }
    return layout.blocks_per_tile() == 1
               ? ThreadPanel::tr("a square is a block")
               : ThreadPanel::tr("a square is %1 blocks").arg(count_text(layout.blocks_per_tile()));
}

// Empty unless the view is zoomed in on part of a launch, and its blocks are too small for titles.
QString place_key(const GridView& view) {
    constexpr double narrowest_title = 44;
    const LaunchPicture& picture = view.picture();
    const Dim3 grid = picture.whole_shape().grid;
    const std::optional<ThreadId> first = view.first_in_mapped_view();
    const GridLayout& layout = view.grid_layout();
    if (!first || grid.count() == 1 ||
        (layout.has_labels() && layout.tile_box({}).width() >= narrowest_title)) {
        return {};
    }
    const Dim3 block = grid.position_of(picture.whole_thread(*first).block);
    return ThreadPanel::tr("from block %1").arg(qt_text(position_text(block, grid.rank())));
}

} // namespace

ThreadPanel::ThreadPanel(Inspection& inspection)
    : Card(tr("Threads")), inspection_(inspection), view_(new GridView(inspection)),
      chooser_(make_chooser("launch_chooser", tr("Launch"))),
      to_parent_(make_icon_button("to_parent", "up", tr("Go to the thread that launched this"))),
      facts_(new ElidedLabel("caption", ElidedLabel::Overflow::vanish)),
      key_(new ElidedLabel("caption", ElidedLabel::Overflow::vanish)),
      key_row_(new ElidedLabel("caption")), legend_(new Legend("legend")),
      color_menu_(new QMenu(tr("&Colour the Threads By"), this)),
      color_button_(make_menu_button("color_by", tr("Colour the threads by"), color_menu_)),

      go_to_(new GoToField("go_to_thread", tr("Go to thread"), *view_,
                           [this](const QString& text) { view_->go_to(text); })) {
    colors_ = add_choices(color_menu_,
                          {tr("&State"), tr("&Warp"), tr("S&M"), tr("&Global Index"),
                           tr("&Branch Taken"), tr("Number of &Accesses")},
                          [this](int index) { view_->set_color_by(static_cast<ColorBy>(index)); });
    view_->addAction(color_menu_->menuAction());

    const FoldingParts parts{make_header(), color_button_, make_footer(), legend_};
    column()->addLayout(parts.header);
    column()->addWidget(new SliceBar(*view_, inspection));
    column()->addWidget(go_to_);
    column()->addWidget(view_, 1);
    column()->addWidget(key_row_);
    column()->addLayout(parts.footer);
    fold_when_narrow(*this, parts);

    connect(&inspection, &Inspection::changed, this, &ThreadPanel::show_launch);
    connect(&inspection, &Inspection::launch_changed, this, &ThreadPanel::show_launch);
    connect(&inspection, &Inspection::detail_status_changed, this, &ThreadPanel::show_facts);
    connect(view_, &GridView::view_changed, this, &ThreadPanel::show_view);
    connect(view_, &Canvas::moved, this, &ThreadPanel::show_key);
    connect(chooser_, &QComboBox::activated, this,
            [this](int index) { inspection_.show_launch(listed_.at(index)); });

    connect(to_parent_, &QToolButton::clicked, this, [this] {
        if (const std::optional<LaunchParent> origin = inspection_.launch()->parent) {
            inspection_.select(SelectedThread{origin->launch, origin->thread});
        }
    });
    show_launch();
    show_view();
}

void ThreadPanel::ask_to_go_to() {
    go_to_->open(view_->picture().global_rank() > 1 ? tr("3, 1  or  block 1, 0 thread 5")
                                                    : tr("40  or  block 2 thread 5"));
}

QBoxLayout* ThreadPanel::make_header() {
    auto* header = new QHBoxLayout;
    header->addWidget(make_optional_heading(tr("Threads")));
    header->addWidget(to_parent_);
    header->addWidget(chooser_);
    header->addWidget(facts_, 1);

    header->addWidget(color_button_);
    facts_->setObjectName("launch_facts");
    facts_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    return header;
}

QBoxLayout* ThreadPanel::make_footer() {
    auto* footer = new QHBoxLayout;
    footer->setSpacing(0);
    footer->addWidget(legend_);
    footer->addWidget(key_, 1);
    footer->addSpacing(6);
    key_->setObjectName("grid_key");
    key_row_->setObjectName("grid_key_row");
    key_row_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    key_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    key_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QToolButton* go = make_icon_button("ask_go_to_thread", "target", tr("Go to a thread (Ctrl+G)"));
    connect(go, &QToolButton::clicked, this, &ThreadPanel::ask_to_go_to);
    footer->addWidget(go);
    const auto add_zoom = [&](const char* icon, const QString& purpose, void (GridView::*zoom)()) {
        QToolButton* button = make_icon_button(icon, icon, purpose);
        connect(button, &QToolButton::clicked, view_, zoom);
        footer->addWidget(button);
    };
    add_zoom("minus", tr("Zoom out"), &GridView::zoom_out);
    add_zoom("plus", tr("Zoom in"), &GridView::zoom_in);
    add_zoom("fit", tr("Show the whole launch"), &GridView::zoom_to_fit);
    return footer;
}

void ThreadPanel::show_launch() {
    const Launch* launch = inspection_.launch();
    list_launches();
    to_parent_->setVisible(launch != nullptr && launch->parent);
    color_button_->setVisible(launch != nullptr && launch->started);
    show_facts();
}

void ThreadPanel::show_facts() {
    const Launch* launch = inspection_.launch();
    if (inspection_.detail_status().state == DetailStatus::State::fetching) {
        facts_->set_text(tr("fetching detail…"));
    } else {
        facts_->set_text(launch != nullptr ? launch_facts(*launch, inspection_.revealed()) : "");
    }
}

void ThreadPanel::show_view() {
    const ColorBy by = view_->color_by();
    colors_->actions().at(static_cast<int>(by))->setChecked(true);
    const QStringList captions{tr("Colour"),   tr("By warp"),   tr("By SM"),
                               tr("By index"), tr("By branch"), tr("By accesses")};
    color_button_->setText(captions.at(static_cast<int>(by)));
    legend_->set_steady(inspection_.moment().has_value());
    legend_->set_entries(view_->legend());

    show_key();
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

// A key that the picture cannot be read without takes a row of its own, where the footer is full.
// That is judged by a fixed text, since the row's height can change what the key says.
void ThreadPanel::show_key() {
    constexpr int footer_buttons = 150;
    const GridLayout& layout = view_->grid_layout();
    const bool blank = view_->picture().blank();
    const QString place = blank ? QString() : place_key(*view_);
    const QString key = blank ? QString() : scale_key(layout);
    const int room = view_->width() - legend_->sizeHint().width() - footer_buttons;
    const bool cramped =
        room < key_->fontMetrics().horizontalAdvance(tr("a square is %1 blocks").arg("00,000"));
    const int taken = key_row_->isHidden() ? 0 : key_row_->height() + column()->spacing();
    const bool own_row = !blank && (!place.isEmpty() || (cramped && !layout.shows_threads() &&
                                                         !view_->would_show_threads(taken)));
    key_->set_text(own_row ? QString() : key);
    key_row_->set_text(place.isEmpty() ? key : place + " · " + key);
    key_row_->setVisible(own_row);
}

} // namespace warpglass::gui

#include "app/gui/experiments/compare_page.h"

#include "app/gui/common/text.h"
#include "app/gui/editor/code_editor.h"
#include "app/gui/editor/line_diff.h"
#include "app/gui/grid/thread_panel.h"
#include "app/gui/outputs/values_panel.h"
#include "app/gui/theme/theme.h"

#include <QHeaderView>
#include <QScopedValueRollback>

#include <algorithm>

namespace warpglass::gui {
namespace {

QWidget* two_abreast(QWidget* left, QWidget* right) {
    auto* divider = new QFrame;
    divider->setObjectName("divider");
    divider->setFixedWidth(1);
    auto* both = new QWidget;
    auto* row = new QHBoxLayout(both);
    row->setContentsMargins({});
    for (QWidget* side : {left, right}) {
        side->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    }
    row->addWidget(left, 1);
    row->addWidget(divider);
    row->addWidget(right, 1);
    return both;
}

// The first of a side's files that the other does not have just so.
std::string text_to_compare(const Recording* own, const Recording* other) {
    if (own == nullptr || own->sources.empty()) {
        return {};
    }
    const auto differing = std::ranges::find_if(own->sources, [&](const SourceFile& file) {
        return other != nullptr && std::ranges::find(other->sources, file) == other->sources.end();
    });
    return (differing != own->sources.end() ? *differing : own->sources.front()).text;
}

} // namespace

ComparePage::ComparePage(Workbench& workbench, KeptRuns& kept,
                         const std::shared_ptr<run::Runner>& runner)
    : tabs_(new QTabWidget), table_(new QTableWidget(0, 3)), sentence_(new ElidedLabel("caption")) {
    auto& [left, right] = sides_;
    auto* choosers = new QHBoxLayout;
    for (Side& side : sides_) {
        side.chooser = new RunChooser(workbench, kept, runner);
        choosers->addWidget(side.chooser, 1);
    }
    setFocusProxy(left.chooser);
    make_side(left, "left_", tr("The run on the left"));
    make_side(right, "right_", tr("The run on the right"));
    link_sides(left, right);
    link_sides(right, left);

    set_up_table(*table_, "compared_facts", tr("What is known of both runs"));
    table_->setHorizontalHeaderLabels({{}, tr("Left"), tr("Right")});
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table_->horizontalHeader()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    table_->setSelectionMode(QAbstractItemView::NoSelection);
    tabs_->setObjectName("compared");
    tabs_->addTab(table_, tr("Summary"));
    tabs_->addTab(two_abreast(left.threads, right.threads), tr("Threads"));
    tabs_->addTab(two_abreast(left.values, right.values), tr("Values"));
    tabs_->addTab(two_abreast(left.code, right.code), tr("Code"));
    sentence_->setObjectName("compare_sentence");
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(0, 8, 0, 0);
    column->setSpacing(4);
    column->addLayout(choosers);
    column->addWidget(tabs_, 1);
    column->addWidget(sentence_);
    on_theme_change(this, [this] { show_facts(facts_); });
    left.chooser->choose_earlier();
}

// The panels refer to the sides, so they go first.
ComparePage::~ComparePage() {
    delete tabs_;
}

bool ComparePage::busy() const {
    return work_.busy() || std::ranges::any_of(sides_, [](const Side& side) {
               return side.chooser->busy() || side.values->busy();
           });
}

void ComparePage::make_side(Side& side, const QString& prefix, const QString& name) {
    side.chooser->setObjectName(prefix + "run");
    side.chooser->setAccessibleName(name);
    side.threads = new ThreadPanel(side.inspection);
    side.values = new ValuesPanel(side.inspection);
    side.threads->shed_card(prefix);
    side.values->shed_card(prefix);
    side.code = new CodeEditor(name, {});
    side.code->setObjectName(prefix + "code");
    side.code->setReadOnly(true);
    side.code->zoomTo(-1);
    connect(side.chooser, &RunChooser::run_changed, this, &ComparePage::show_runs);
    connect(side.chooser, &RunChooser::failed, sentence_, &ElidedLabel::set_text);
}

// What the user does on one side happens on the other too.
void ComparePage::link_sides(Side& own, Side& other) {
    own.threads->view()->compare_with(*other.threads->view());
    const auto mirror = [this](const std::function<void()>& action) {
        return [this, action] {
            if (!linking_) {
                const QScopedValueRollback linking(linking_, true);
                action();
            }
        };
    };
    const auto draw_alike = mirror([&] { other.values->apply(own.values->settings()); });
    connect(own.values, &ValuesPanel::buffer_chosen, this, draw_alike);
    connect(&own.values->controls(), &ValueControls::changed, this, draw_alike);
    connect(own.threads->color_menu(), &QMenu::triggered, this,
            mirror([&] { other.threads->view()->set_color_by(own.threads->view()->color_by()); }));
    connect(own.threads->view(), &GridView::view_changed, this, mirror([&] {
                if (own.threads->view()->picture().sliceable()) {
                    other.threads->view()->set_slice(own.threads->view()->picture().slice());
                }
            }));
    connect(&own.inspection, &Inspection::launch_changed, this,
            mirror([&] { other.inspection.show_launch(own.inspection.launch_id()); }));
    connect(&own.inspection, &Inspection::selection_changed, this, mirror([&] {
        if (const SelectedThread* thread = own.inspection.thread()) {
            other.inspection.select_threads(thread->launch, own.inspection.threads());
        } else if (own.inspection.element() != nullptr && other.inspection.recording() != nullptr) {
            SelectedElement element = *own.inspection.element();
            element.buffer = experiment::counterpart(*own.inspection.recording(), element.buffer,
                                                     *other.inspection.recording())
                                 .value_or(no_buffer);
            other.inspection.select(element);
        } else {
            other.inspection.select({});
        }
    }));
}

void ComparePage::show_runs() {
    const QScopedValueRollback linking(linking_, true);
    const std::array runs{sides_[0].chooser->run(), sides_[1].chooser->run()};
    for (std::size_t index = 0; index < runs.size(); ++index) {
        sides_[index].inspection.show(runs[index].recording, runs[index].disclosure);
        sides_[index].values->compare_with(runs[1 - index].recording);
    }
    sides_[0].inspection.show_launch(sides_[1].inspection.launch_id());
    sides_[0].values->show_buffer(sides_[1].values->view()->series().key);
    show_code();
    if (!runs[0].recording || !runs[1].recording) {
        work_.cancel();
        show_facts({});
        return;
    }
    work_.start(
        [runs](const std::stop_token& /*stop*/) {
            return experiment::compare_runs(
                *runs[0].recording, *runs[1].recording, [&](FindingKind kind) {
                    return runs[0].disclosure.tells(kind) && runs[1].disclosure.tells(kind);
                });
        },
        [this](std::vector<experiment::Fact> facts) { show_facts(std::move(facts)); });
}

void ComparePage::show_code() {
    auto& [left, right] = sides_;
    left.code->change_to(
        text_to_compare(left.inspection.recording(), right.inspection.recording()));
    right.code->change_to(
        text_to_compare(right.inspection.recording(), left.inspection.recording()));
    const DifferingLines lines = differing_lines(left.code->text(), right.code->text());
    left.code->mark_differing(lines.left);
    right.code->mark_differing(lines.right);
    left.code->centre_on_line(lines.left.empty() ? 1 : *lines.left.begin());
    right.code->centre_on_line(lines.right.empty() ? 1 : *lines.right.begin());
}

QString ComparePage::heading_of(const experiment::Fact& fact) {
    const QString subject = qt_text(fact.subject);
    // In the order of Fact::Topic.
    const QStringList headings{tr("Result"),
                               tr("Engine"),
                               tr("Build"),
                               tr("Seed"),
                               subject,
                               tr("Launch %1").arg(subject),
                               tr("GPU time"),
                               tr("Memory requests"),
                               tr("Sectors"),
                               tr("Bank conflicts"),
                               tr("Values of %1").arg(subject),
                               tr("Printed"),
                               subject};
    return headings.at(static_cast<int>(fact.topic));
}

void ComparePage::show_facts(std::vector<experiment::Fact> facts) {
    facts_ = std::move(facts);
    table_->setRowCount(static_cast<int>(facts_.size()));
    table_->horizontalHeader()->setVisible(!facts_.empty());
    for (int row = 0; row < table_->rowCount(); ++row) {
        const experiment::Fact& fact = facts_[row];
        const QStringList texts{heading_of(fact), prose_text(fact.left), prose_text(fact.right)};
        for (int column = 0; column < texts.size(); ++column) {
            auto* item = new QTableWidgetItem(texts[column].isEmpty() ? "–" : texts[column]);
            item->setToolTip(plain_tip(texts[column]));
            item->setFont(text_font(12, column == 0 ? QFont::DemiBold : QFont::Normal));
            item->setForeground(fact.differs() ? theme().text : theme().muted);
            item->setBackground(fact.differs() ? theme().lit : theme().card);
            table_->setItem(row, column, item);
        }
        table_->item(row, 0)->setIcon(fact.differs() ? tinted_icon("unequal", theme().lit_edge)
                                                     : tinted_icon("dash", theme().card));
    }
    const auto differing = std::ranges::count_if(facts_, &experiment::Fact::differs);
    if (facts_.empty()) {
        sentence_->set_text(tr("Choose a run for each side."));
    } else if (differing == 0) {
        sentence_->set_text(
            tr("These runs agree. Change a parameter or the code: the run on show follows it."));
    } else {
        sentence_->set_text(
            tr("≠ marks what differs. A thread that did something else has a filled "
               "corner."));
    }
}

} // namespace warpglass::gui

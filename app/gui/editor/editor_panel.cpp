#include "app/gui/editor/editor_panel.h"

#include "app/gui/common/text.h"
#include "app/gui/editor/line_diff.h"

#include <QScopedValueRollback>

namespace warpglass::gui {
namespace {

QWidget* side_header(const QString& title, QPushButton* button) {
    auto* header = new QWidget;
    auto* row = new QHBoxLayout(header);
    row->setContentsMargins(10, 0, 6, 0);
    row->addWidget(make_label("heading", title));
    row->addWidget(button);
    row->addStretch();
    row->setSpacing(12);
    return header;
}

QWidget* side_of(QWidget* header, QWidget* tabs) {
    auto* side = new QWidget;
    auto* column = new QVBoxLayout(side);
    column->setContentsMargins({});
    column->addWidget(header);
    column->addWidget(tabs, 1);
    return side;
}

CodeEditor::Count margin_count(const picture::LineCount& count, picture::LineMeasure measure) {
    const bool mean =
        measure == picture::LineMeasure::sectors || measure == picture::LineMeasure::conflicts;
    const QString number =
        (count.at_least ? "≥" : "") + (mean ? QString::number(count.value, 'g', 3)
                                            : count_text(static_cast<std::uint64_t>(count.value)));
    // In the order of LineMeasure.
    const QStringList one{EditorPanel::tr("%1 access"), EditorPanel::tr("%1 thread"),
                          EditorPanel::tr("%1 sector"), EditorPanel::tr("%1 conflict"),
                          EditorPanel::tr("%1 split")};
    const QStringList many{EditorPanel::tr("%1 accesses"), EditorPanel::tr("%1 threads"),
                           EditorPanel::tr("%1 sectors"), EditorPanel::tr("%1 conflicts"),
                           EditorPanel::tr("%1 splits")};
    const QString text = (count.value == 1 ? one : many).at(static_cast<int>(measure)).arg(number);
    return {count.wasteful ? "! " + text : text, count.wasteful};
}

} // namespace

EditorPanel::EditorPanel(Workbench& workbench)
    : Card(tr("Code")), workbench_(workbench), mine_(new SourceTabs("my_code")),
      solution_(new SourceTabs("solution_code")), find_bar_(new FindBar) {
    QPushButton* run_mine = make_button("run_mine", tr("Run mine"));
    QPushButton* run_solution = make_button("run_solution", tr("Run the solution"));
    my_header_ = side_header(tr("My code"), run_mine);
    solution_side_ = side_of(side_header(tr("Solution"), run_solution), solution_);
    QSplitter* sides = make_splitter(Qt::Horizontal, {side_of(my_header_, mine_), solution_side_});
    sides->setSizes({1000, 1000});
    column()->setContentsMargins(3, 8, 3, 5);
    column()->addWidget(sides, 1);
    column()->addWidget(find_bar_);

    const Inspection* inspection = &workbench.inspection();
    connect(run_mine, &QPushButton::clicked, &workbench, &Workbench::run);
    connect(run_solution, &QPushButton::clicked, &workbench, &Workbench::run_solution);
    connect(mine_, &SourceTabs::typed, this, &EditorPanel::take_typing);
    connect(&workbench, &Workbench::opened, this, &EditorPanel::load);
    connect(&workbench, &Workbench::files_changed, this, &EditorPanel::show_files);
    connect(&workbench, &Workbench::state_changed, this, [this] {
        if (workbench_.solution_shown() == solution_side_->isHidden()) {
            show_solution();
        }
    });
    connect(inspection, &Inspection::changed, this, &EditorPanel::show_run);
    connect(inspection, &Inspection::selection_changed, this, &EditorPanel::show_selection);
    connect(inspection, &Inspection::line_wanted, this,
            [this](SourceLine line) { tabs_of_run()->point_at(line); });
    connect(inspection, &Inspection::launch_changed, this, &EditorPanel::count_lines);
    connect(inspection, &Inspection::moment_changed, this,
            [this, inspection] { tabs_of_run()->show_moment(inspection); });
    for (SourceTabs* tabs : {mine_, solution_}) {
        connect(tabs, &SourceTabs::line_entered, this, [this, inspection, tabs](SourceLine line) {
            if (tabs == tabs_of_run() && inspection->recording() != nullptr &&
                tabs->is_unchanged(*inspection->recording(), line)) {
                emit line_entered(line);
            }
        });
    }
}

CodeEditor* EditorPanel::current_editor() const {
    CodeEditor* theirs = solution_->editor(solution_->currentIndex());
    return theirs != nullptr && theirs->hasFocus() ? theirs : mine_->editor(mine_->currentIndex());
}

void EditorPanel::open_find() {
    if (CodeEditor* editor = current_editor()) {
        find_bar_->open_on(editor);
    }
}

void EditorPanel::load() {
    mine_->load(workbench_.files(), !workbench_.editable());
    solution_->load({}, true);
    find_bar_->hide();
    show_solution();
}

// Scintilla is in the middle of its change, and takes no other until this returns.
void EditorPanel::take_typing() {
    const QScopedValueRollback typing(typing_, true);
    workbench_.edit(mine_->files());
}

void EditorPanel::show_files() {
    if (!typing_) {
        mine_->change_to(workbench_.files());
    }
    show_solution();
}

void EditorPanel::show_solution() {
    const bool shown = workbench_.solution_shown();
    const bool appearing = shown && solution_side_->isHidden();
    const bool leaving = !shown && !solution_side_->isHidden();
    my_header_->setVisible(shown);
    solution_side_->setVisible(shown);
    if (shown) {
        solution_->change_to(workbench_.solution_files());
    }
    CodeEditor* left = mine_->editor(0);
    CodeEditor* right = solution_->editor(0);
    if (left == nullptr || right == nullptr) {
        return;
    }
    if (appearing || leaving) {
        left->zoomTo(shown ? -1 : 0);
        right->zoomTo(-1);
    }
    const DifferingLines differing =
        shown ? differing_lines(left->text(), right->text()) : DifferingLines{};
    left->mark_differing(differing.left);
    right->mark_differing(differing.right);
    if (appearing && !differing.left.empty() && !differing.right.empty()) {
        // Once the new side has its size.
        QTimer::singleShot(0, this, [this, differing] {
            mine_->go_to({0, static_cast<std::uint32_t>(*differing.left.begin())});
            solution_->go_to({0, static_cast<std::uint32_t>(*differing.right.begin())});
        });
    }
}

SourceTabs* EditorPanel::tabs_of_run() const {
    return workbench_.inspection().of_solution() ? solution_ : mine_;
}

void EditorPanel::show_run() {
    for (SourceTabs* tabs : {mine_, solution_}) {
        const Inspection* inspection = tabs == tabs_of_run() ? &workbench_.inspection() : nullptr;
        tabs->show_findings(inspection);
        tabs->show_selection(inspection);
        tabs->show_moment(inspection);
    }
    count_lines();
}

void EditorPanel::show_counts(std::optional<picture::LineMeasure> measure) {
    measure_ = measure;
    count_lines();
}

void EditorPanel::count_lines() {
    const Inspection& inspection = workbench_.inspection();
    const auto measure = inspection.launch() != nullptr ? measure_ : std::nullopt;
    const auto count = [recording = inspection.shared(), launch = inspection.launch_id(),
                        measure](const std::stop_token& /*stop*/) {
        std::map<SourceLine, CodeEditor::Count> counts;
        if (measure) {
            for (const picture::LineCount& line :
                 picture::line_counts(recording->launches[launch], *measure)) {
                counts[line.line] = margin_count(line, *measure);
            }
        }
        return counts;
    };
    counting_.start_unless(
        measure != picture::LineMeasure::threads, count,
        [this](const std::map<SourceLine, CodeEditor::Count>& counts) {
            for (SourceTabs* tabs : {mine_, solution_}) {
                tabs->show_counts(
                    tabs == tabs_of_run() ? workbench_.inspection().recording() : nullptr, counts);
            }
        });
}

void EditorPanel::show_selection() {
    const Inspection& inspection = workbench_.inspection();
    tabs_of_run()->show_selection(&inspection);
    if (!inspection.accesses().empty()) {
        tabs_of_run()->go_to(inspection.accesses().back().line);
    }
}

} // namespace warpglass::gui

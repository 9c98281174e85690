#include "app/gui/window/main_window.h"

#include "app/gui/common/text.h"
#include "app/gui/details/details_panel.h"
#include "app/gui/details/timeline_strip.h"
#include "app/gui/editor/editor_panel.h"
#include "app/gui/grid/thread_panel.h"
#include "app/gui/lesson/lesson_list.h"
#include "app/gui/lesson/lesson_panel.h"
#include "app/gui/outputs/expectation_dialog.h"
#include "app/gui/outputs/printed_panel.h"
#include "app/gui/outputs/values_panel.h"
#include "app/gui/parameters/parameter_bar.h"
#include "app/gui/theme/theme.h"
#include "app/gui/verdict/verdict_bar.h"
#include "app/gui/window/top_bar.h"

#include <QApplication>
#include <QDropEvent>

namespace warpglass::gui {
namespace {

// QSplitter shares its room out in proportion to sizes that are too large for it.
void share_out(QSplitter* splitter, QList<int> shares) {
    for (int& share : shares) {
        share *= 1000;
    }
    splitter->setSizes(shares);
}

// A lesson's lines are short; those of other programs seldom are.
QList<int> column_shares(const Workbench& workbench) {
    if (workbench.solution_shown()) {
        return {55, 45};
    }
    return workbench.document().lesson ? QList{40, 60} : QList{45, 55};
}

// A strip of threads needs the whole width to be read, and its values then line up below it.
bool needs_full_width(const LaunchShape& shape) {
    return shape.block.rank() == 1 && shape.block.x > 8 && shape.threads() <= 1024;
}

} // namespace

MainWindow::MainWindow(Workbench::Saving saving)
    : library_(lesson::load_library()), workbench_(saving),
      file_commands_(workbench_, library_, this), lessons_(new LessonList(workbench_, library_)),
      editor_(new EditorPanel(workbench_)), threads_(new ThreadPanel(workbench_.inspection())),
      values_(new ValuesPanel(workbench_.inspection())) {
    setWindowIcon(application_icon());
    setAcceptDrops(true);
    columns_ = make_splitter(Qt::Horizontal, {make_reading(), make_results()});

    auto* panels = new QHBoxLayout;
    panels->addWidget(lessons_);
    panels->addWidget(columns_, 1);
    auto* body = new QVBoxLayout;
    body->setContentsMargins(panel_gap, panel_gap, panel_gap, panel_gap);
    body->setSpacing(panel_gap);
    body->addWidget(make_notice_bar());
    body->addLayout(panels, 1);
    setCentralWidget(new QWidget);
    auto* whole = new QVBoxLayout(centralWidget());
    whole->setContentsMargins({});
    whole->setSpacing(0);
    whole->addWidget(new TopBar(workbench_));
    whole->addLayout(body, 1);

    add_file_menu();
    add_edit_menu();
    add_run_menu();
    add_view_menu();
    add_help_menu();
    threads_->view()->setFocus();
    qApp->installEventFilter(this);
    connect(&workbench_, &Workbench::opened, this, &MainWindow::show_document);
    connect(&workbench_, &Workbench::state_changed, this, &MainWindow::show_state);
    connect(&workbench_.inspection(), &Inspection::changed, this, &MainWindow::arrange_pictures);
    connect(&workbench_.inspection(), &Inspection::launch_changed, this,
            &MainWindow::arrange_pictures);
    connect(values_, &ValuesPanel::expectation_wanted, this, [this] {
        (new ExpectationDialog(workbench_, values_->view()->series(), this))->open();
    });
}

// The panels refer to the workbench, so they go first.
MainWindow::~MainWindow() {
    qApp->removeEventFilter(this);
    workbench_.disconnect();
    delete takeCentralWidget();
}

QWidget* MainWindow::make_notice_bar() {
    auto* bar = new QFrame;
    bar->setProperty("role", "notice");
    QLabel* text = make_label("");
    text->setObjectName("notice");
    text->setWordWrap(true);
    QToolButton* dismiss = make_icon_button("dismiss_notice", "cross", tr("Dismiss"));
    auto* row = new QHBoxLayout(bar);
    row->setContentsMargins(14, 5, 8, 5);
    row->addWidget(text, 1);
    row->addWidget(dismiss);
    bar->hide();
    connect(dismiss, &QToolButton::clicked, bar, &QWidget::hide);
    connect(&workbench_, &Workbench::opened, bar, &QWidget::hide);
    connect(&workbench_, &Workbench::notice, bar, [bar, text](const QString& notice) {
        text->setText(notice.left(600));
        bar->show();
    });
    return bar;
}

// The lesson takes the height that its step needs, until the learner moves the divider.
QWidget* MainWindow::make_reading() {
    auto* lesson = new LessonPanel(workbench_);
    QSplitter* reading = make_splitter(Qt::Vertical, {lesson, editor_});
    const auto fit = [reading, lesson] {
        const int whole = reading->height() - reading->handleWidth();
        const int height = std::min(lesson->wanted_height(), whole / 2);
        reading->setSizes({height, whole - height});
    };
    const auto fitting =
        connect(lesson, &LessonPanel::wanted_height_changed, reading, fit, Qt::QueuedConnection);
    connect(reading, &QSplitter::splitterMoved, this, [fitting] { disconnect(fitting); });
    return reading;
}

QWidget* MainWindow::make_results() {
    Inspection& inspection = workbench_.inspection();
    auto* printed = new PrintedPanel(inspection);
    QSplitter* outputs = make_splitter(Qt::Horizontal, {values_, printed});
    share_out(outputs, {50, 50});
    pictures_ = make_splitter(Qt::Horizontal, {threads_, outputs});
    timeline_ = new TimelineStrip(inspection);
    auto* upper = new QWidget;
    auto* upper_column = new QVBoxLayout(upper);
    upper_column->setContentsMargins({});
    upper_column->setSpacing(6);
    upper_column->addWidget(pictures_, 1);
    upper_column->addWidget(timeline_);
    QSplitter* rows = make_splitter(Qt::Vertical, {upper, new DetailsPanel(workbench_)});
    share_out(rows, {63, 37});

    auto* results = new QWidget;
    auto* column = new QVBoxLayout(results);
    column->setContentsMargins({});
    column->setSpacing(panel_gap);
    column->addWidget(new ParameterBar(workbench_));
    column->addWidget(new VerdictBar(workbench_));
    column->addWidget(rows, 1);
    return results;
}

void MainWindow::show_document() {
    const Document& document = workbench_.document();
    setWindowTitle(QString(document.title).replace("[*]", "[*][*]") + "[*] – Warpglass");
    share_out(columns_, column_shares(workbench_));
    values_->set_expectations_editable(workbench_.editable() && !document.lesson);
}

void MainWindow::show_state() {
    const Document& document = workbench_.document();
    if (!windowTitle().isEmpty()) {
        setWindowModified(document.kind == Document::Kind::files &&
                          workbench_.files() != document.program.files);
    }
    const bool beside = workbench_.solution_shown();
    if (std::exchange(making_room_, beside) != beside) {
        lessons_->setVisible(!beside);
        share_out(columns_, column_shares(workbench_));
    }
}

void MainWindow::arrange_pictures() {
    constexpr int lowest_with_timeline = 800;
    const Recording* recording = workbench_.inspection().recording();
    timeline_->setVisible(height() >= lowest_with_timeline && recording != nullptr &&
                          !recording->calls.empty());
    const LaunchPicture& picture = threads_->view()->picture();
    const bool stacked =
        !always_side_by_side_ && !picture.blank() && needs_full_width(picture.shape());
    const bool printed =
        recording != nullptr && std::ranges::any_of(recording->outputs, &Output::is_text);
    const Arrangement wanted =
        stacked ? Arrangement::stacked
                : (printed ? Arrangement::three_abreast : Arrangement::two_abreast);
    if (std::exchange(arrangement_, wanted) != wanted) {
        pictures_->setOrientation(stacked ? Qt::Vertical : Qt::Horizontal);
        share_out(pictures_, wanted == Arrangement::three_abreast ? QList{38, 62} : QList{52, 48});
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (event->source() == nullptr &&
        (event->mimeData()->hasUrls() || event->mimeData()->hasText())) {
        event->acceptProposedAction();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    // Later, since opening replaces the editor that the drop may have landed on.
    auto* copy = new QMimeData;
    copy->setParent(this);
    copy->setUrls(event->mimeData()->urls());
    copy->setText(event->mimeData()->text());
    QTimer::singleShot(0, this, [this, copy] {
        file_commands_.take(*copy);
        delete copy;
    });
    event->acceptProposedAction();
}

// An editor would take a dropped file for its address, and paste that.
bool MainWindow::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Drop && editor_->isAncestorOf(qobject_cast<QWidget*>(watched))) {
        auto* drop = static_cast<QDropEvent*>(event);
        if (drop->mimeData()->hasUrls()) {
            dropEvent(drop);
            return true;
        }
    }
    return QMainWindow::eventFilter(watched, event);
}

void MainWindow::resizeEvent(QResizeEvent* event) {
    arrange_pictures();
    QMainWindow::resizeEvent(event);
}

} // namespace warpglass::gui

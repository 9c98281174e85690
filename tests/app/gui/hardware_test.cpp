// Sectors, banks, counts in the margin, PTX, and nested launches.
#include "app/gui/hardware/access_page.h"
#include "app/gui/hardware/ptx_page.h"
#include "core/recording/costs.h"
#include "core/recording/file.h"
#include "tests/app/gui/harness.h"
#include "tests/support/made_runs.h"

#include <QAbstractItemModelTester>
#include <QSlider>
#include <QTreeWidget>

namespace warpglass::gui {
namespace {

using testing::HasSubstr;
using testing::SizeIs;

class Hardware : public WindowTest {
protected:
    std::uint32_t line_with(const QString& text) {
        int line = 0;
        while (line < editor()->lines() && !editor()->text(line).contains(text)) {
            ++line;
        }
        return line + 1;
    }
};

TEST_F(Hardware, ShowsTheWastedBytesOfAStridedAccess) {
    Recording run = made::writing_run({{1}, {64}}, 512);
    made::add_access(run.launches[0], {.line = {0, 3}, .buffer = 0, .lanes = 0x00ffffff},
                     [](unsigned lane) { return lane * 4; });
    show(run);
    const auto* page = qobject_cast<AccessPage*>(shell().show_tool("sectors"));
    EXPECT_EQ(label("access_sentence"),
              "24 lanes, 12 sectors where 3 would do: 96 of the 384 bytes moved are used.");
    auto* picture = find<AccessPicture>("access_picture");
    settle();
    QTest::mouseClick(picture, Qt::LeftButton, {}, picture->lane_box(5).center().toPoint());
    QTest::keyClick(picture, Qt::Key_Right);
    EXPECT_EQ(workbench().inspection().threads(), (std::vector<ThreadId>{{0, 6}}));
    photograph_all("sectors");

    QTest::keyClick(find<QComboBox>("access_chooser"), Qt::Key_Up);
    EXPECT_THAT(page->picture().access()->sectors, SizeIs(4));
    workbench().inspection().select(SelectedThread{0, {0, 40}});
    EXPECT_EQ(page->picture().access(), nullptr);
}

TEST_F(Hardware, BanksMarginAndPtxAgreeOnARealKernelAndItsReplay) {
    start({"transpose"});
    workbench().set_veiled(false);
    const std::uint32_t line = line_with("= tile[x][y]");
    const auto* banks = qobject_cast<AccessPage*>(shell().show_tool("banks"));
    const picture::WarpAccess* access = banks->picture().access();
    ASSERT_NE(access, nullptr);
    EXPECT_EQ(access->record.line.line, line);
    const std::vector<Costs> costs = costs_by_line(recording().launches[0]);
    const auto cost = std::ranges::find(costs, access->record.line, &Costs::line);
    ASSERT_NE(cost, costs.end());
    EXPECT_EQ(access->taken - access->needed, cost->conflicts_per_request());
    EXPECT_THAT(label("access_sentence"), HasSubstr("32 passes where 1 would do"));
    trigger("Bank Conflicts a Request");
    EXPECT_EQ(editor()->count_at(line).toStdString(), "! 31 conflicts");
    photograph_all("banks");
    shell().close_tool("banks");
    trigger("Accesses");
    EXPECT_EQ(editor()->count_at(line).toStdString(), "12288 accesses");
    trigger("None");

    const std::filesystem::path path = home.path() / "run.wgrec";
    save_recording(recording(), path);
    start({QString::fromStdString(path.string())});
    auto* ptx = qobject_cast<PtxPage*>(shell().show_tool("ptx"));
    auto* table = find<QTableView>("ptx_rows");
    const QAbstractItemModelTester tester(table->model(),
                                          QAbstractItemModelTester::FailureReportingMode::Fatal);
    ASSERT_TRUE(wait_until([&] { return !ptx->busy(); }));
    const std::vector<picture::PtxRow>& rows = ptx->model().rows();
    const auto barrier = std::ranges::find(rows, "bar.sync", &picture::PtxRow::text);
    ASSERT_NE(barrier, rows.end());
    table->selectRow(static_cast<int>(barrier - rows.begin()));
    EXPECT_THAT(editor()->text(editor()->pointed_line() - 1).toStdString(),
                HasSubstr("__syncthreads"));
    EXPECT_FALSE(editor()->hasSelectedText()) << "the next key would replace the line";
    editor()->setCursorPosition(static_cast<int>(line) - 1, 4);
    EXPECT_TRUE(wait_until([&] { return ptx->model().lit().line == line; }));
    photograph_all("ptx");
}

TEST_F(Hardware, FoldsManyChildrenIntoATreeAndFillsThePool) {
    Recording run = made::writing_run({{2048, 32}, {1}}, 1);
    run.launches[0].children_started = 2048;
    run.launches[0].children_failed = 63488;
    run.launches[0].trace.runs = {{0, 2048, {.ran = 1, .launched = 1}},
                                  {2048, 63488, {.ran = 1, .refused = 1}}};
    for (std::uint64_t block = 0; block < 65536; ++block) {
        const bool started = block < 2048;
        run.launches.push_back(
            {.kernel = "child",
             .shape = {{128}, {32}},
             .error = started ? CudaError::success : CudaError::launch_pending_count_exceeded,
             .error_name = started ? "cudaSuccess" : "cudaErrorLaunchPendingCountExceeded",
             .started = started,
             .parent = LaunchParent{0, {block, 0}}});
    }
    show(run, {.revealed = false});
    QWidget* page = shell().show_tool("launches");
    settle();
    auto* tree = page->findChild<QTreeWidget*>();
    const auto* sentence = page->findChild<QLabel*>("pool_sentence");
    EXPECT_EQ(tree->topLevelItem(0)->childCount(), 1);
    EXPECT_EQ(sentence->text(), "");

    workbench().inspection().set_disclosure({});
    EXPECT_EQ(legend(), "63488 child refused, 2048 called a launch");
    EXPECT_EQ(page->findChild<QLabel*>("children_tally")->text(), "2048 ran, 63488 refused.");
    EXPECT_EQ(sentence->text(), "After 65536 launches: 2048 of 2048 slots taken, 63488 refused.");
    page->findChild<QSlider*>()->setValue(1000);
    EXPECT_EQ(sentence->text(), "After 1000 launches: 1000 of 2048 slots taken, 0 refused.");
    photograph_all("launches");

    QTreeWidgetItem* refused = tree->topLevelItem(0)->child(1);
    EXPECT_EQ(refused->text(0), "63488 × child<<<128, 32>>>");
    refused->setExpanded(true);
    refused->child(0)->setExpanded(true);
    tree->setCurrentItem(refused->child(0)->child(0));
    QTest::keyClick(tree, Qt::Key_Return);
    EXPECT_EQ(legend(), "4096 not run");
    click("to_parent");
    EXPECT_EQ(workbench().inspection().threads(), (std::vector<ThreadId>{{2048, 0}}));
}

TEST_F(Hardware, ThePoolFillsUpWithTheTimeCursor) {
    Recording run = made::writing_run({{4}, {1}}, 4);
    run.launches[0].children_started = 3;
    run.launches[0].children_failed = 1;
    for (std::uint64_t block = 1; block < 4; ++block) {
        made::add_access(run.launches[0], {.warp = block, .line = {0, 1}, .buffer = 0, .lanes = 1},
                         [](unsigned) { return 0; });
    }
    for (std::uint64_t block = 0; block < 4; ++block) {
        run.launches.push_back(
            {.kernel = "child",
             .line = {0, 2},
             .shape = {{1}, {32}},
             .error = block < 3 ? CudaError::success : CudaError::launch_pending_count_exceeded,
             .error_name = block < 3 ? "cudaSuccess" : "cudaErrorLaunchPendingCountExceeded",
             .started = block < 3,
             .parent = LaunchParent{0, {block, 0}}});
    }
    run.calls = {{.kind = ApiCall::Kind::allocate, .name = "cudaMalloc", .buffer = 0},
                 {.kind = ApiCall::Kind::launch, .name = "cudaLaunchKernel", .launch = 0}};
    show(run);
    QWidget* page = shell().show_tool("launches");
    settle();
    const auto* sentence = page->findChild<QLabel*>("pool_sentence");
    const QTreeWidgetItem* parent = page->findChild<QTreeWidget*>()->topLevelItem(0);
    workbench().inspection().set_moment(inspect::Moment{0});
    EXPECT_EQ(sentence->text(), "After 0 launches: 0 of 3 slots taken, 0 refused.");
    EXPECT_EQ(parent->text(1), "not launched yet");
    workbench().inspection().set_moment(inspect::Moment{1, 0, 2});
    EXPECT_EQ(sentence->text(), "After 2 launches: 2 of 3 slots taken, 0 refused.");
    EXPECT_EQ(parent->child(0)->text(1), "ran");
    EXPECT_EQ(parent->child(1)->text(1), "not launched yet");
    workbench().inspection().set_moment(std::nullopt);
    EXPECT_EQ(sentence->text(), "After 4 launches: 3 of 3 slots taken, 1 refused.");
    EXPECT_THAT(parent->child(1)->text(1).toStdString(), HasSubstr("refused"));
    workbench().inspection().set_moment(inspect::Moment{1, 0, 2});
    photograph_all("launches-stepping");
}

} // namespace
} // namespace warpglass::gui

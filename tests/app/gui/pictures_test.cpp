// The thread grid, the values, the lines between them, and their export.
#include "app/gui/common/exportable.h"
#include "app/gui/common/text.h"
#include "app/gui/grid/minimap.h"
#include "app/gui/grid/thread_panel.h"
#include "app/gui/outputs/access_lines.h"
#include "app/gui/outputs/values_panel.h"
#include "app/gui/theme/theme.h"
#include "core/base/errors.h"
#include "tests/app/gui/harness.h"
#include "tests/support/made_runs.h"

#include <QSlider>
#include <QSvgRenderer>
#include <QXmlStreamReader>

namespace warpglass::gui {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::SizeIs;

class Pictures : public WindowTest {
protected:
    void act(const QString& name) {
        find<QAction>(name)->trigger();
        finish();
    }
    void finish() {
        ASSERT_TRUE(wait_until([this] { return !grid()->busy() && !shell().values().busy(); }));
        settle();
    }
    std::string values_legend() {
        return find<QWidget>("values_legend")->accessibleName().toStdString();
    }
    Inspection& inspection() { return workbench().inspection(); }

    // Of the values' viewport, near a point.
    int pixels_near(QPointF point, const QColor& color) {
        const QImage image = values()->viewport()->grab().toImage();
        const QRect around = QRect(point.toPoint() - QPoint(16, 16), QSize(32, 32)) & image.rect();
        int count = 0;
        for (int y = around.top(); y <= around.bottom(); ++y) {
            for (int x = around.left(); x <= around.right(); ++x) {
                count += image.pixel(x, y) == color.rgb() ? 1 : 0;
            }
        }
        return count;
    }

    // Two blocks of two warps. In each, the first 8 lanes write a shared array before a barrier,
    // and then every thread writes its element of `out`.
    static Recording run_with_barrier() {
        Recording run = made::writing_run({{2}, {64}}, 128);
        run.buffers.push_back({.name = "tile",
                               .element = {"int", 4, Scalar::i32},
                               .kind = BufferKind::shared,
                               .bytes = 64});
        Launch& launch = run.launches[0];
        launch.trace.records.clear();
        launch.trace.sm_of_block = {7, 3};
        for (const std::uint64_t first : {0, 2}) {
            for (const std::uint64_t warp : {first, first + 1}) {
                made::add_access(launch,
                                 {.warp = warp,
                                  .line = {0, 2},
                                  .buffer = 1,
                                  .lanes = first == 0 ? 0xffU : 0xfU,
                                  .kind = AccessKind::write},
                                 [&](unsigned lane) { return warp % 2 * 8 + lane; });
            }
            for (const std::uint64_t warp : {first, first + 1}) {
                made::add_access(launch,
                                 {.warp = warp,
                                  .line = {0, 3},
                                  .buffer = 0,
                                  .lanes = all_lanes,
                                  .kind = AccessKind::write,
                                  .epoch = 1},
                                 [&](unsigned lane) { return warp * warp_size + lane; });
            }
        }
        run.calls = {{.kind = ApiCall::Kind::allocate, .buffer = 0},
                     {.kind = ApiCall::Kind::launch,
                      .launch = 0,
                      .changes = {{0, false, run.buffers[0].contents}}}};
        return run;
    }
};

TEST_F(Pictures, EachColouringHasALegend) {
    show(run_with_barrier());
    for (const auto& [name, expected] :
         {std::pair{"warp", "warp, 0, 1"},
          {"sm", "simulated SM, 3, 7"},
          {"index", "global index, 0 to 127"},
          {"branch", "A: line 2 (24), B: skipped (104), as far as accesses tell"},
          {"accesses", "1 access (104), 2 accesses (24)"},
          {"state", "128 wrote"}}) {
        act(QString("colour_") + name);
        EXPECT_EQ(legend(), expected);
        photograph(QString("colour-") + name);
    }
    Recording on_gpu = run_with_barrier();
    on_gpu.engine = Engine::gpu;
    on_gpu.launches[0].trace.runs[0].summary.raced = 1;
    show(on_gpu);
    act("colour_sm");
    EXPECT_EQ(legend(), "SM, 3, 7, 4 raced");
}

TEST_F(Pictures, FetchesTheLinesOfBranchesThatTouchNoMemory) {
    start({"divergence"});
    workbench().set_veiled(false);
    act("colour_branch");
    EXPECT_THAT(legend(), HasSubstr("as far as accesses tell"));
    click("every_branch");
    finish();
    EXPECT_FALSE(find<QWidget>("every_branch")->isVisible());
    EXPECT_THAT(legend(), testing::MatchesRegex("A: line .* \\(128\\), B: line .* \\(128\\).*"));
    click_thread({0, 3});
    photograph_all("branches");
}

TEST_F(Pictures, SaysWhereTheViewIsAmongBlocksTooSmallForTitles) {
    show(made::writing_run({{65536}, {1}}, 64));
    press(QKeySequence("Ctrl+G"));
    type_into("go_to_thread", "40000");
    for (int step = 0; step < 20 && grid()->grid_layout().has_labels(); ++step) {
        grid()->zoom_out();
    }
    settle();
    const std::uint64_t first = grid()->first_in_mapped_view().value().block;
    EXPECT_TRUE(first > 30000 && first <= 40000) << first;
    EXPECT_EQ(label("grid_key_row"),
              "from block " + std::to_string(first) + " · a square is a thread");
    window->resize(window->size() - QSize(200, 0));
    settle();
    EXPECT_NEAR(static_cast<double>(grid()->first_in_mapped_view().value().block),
                static_cast<double>(first), 200);
    photograph_all("small-blocks");
}

TEST_F(Pictures, GoesToAThreadOfAHugeLaunchAndMapsWhereItIs) {
    Recording run = made::writing_run({{65536}, {256}}, 64);
    run.launches[0].trace.complete = false;
    show(run);
    std::vector<Focus> wanted;
    QObject::connect(&inspection(), &Inspection::detail_wanted, grid(),
                     [&](const Focus& focus) { wanted.push_back(focus); });
    auto* map = find<Minimap>("minimap");
    EXPECT_FALSE(map->isVisible());

    press(QKeySequence("Ctrl+G"));
    type_into("go_to_thread", "16777216");
    EXPECT_EQ(label("go_to_thread_problem"), "The last global index is 16777215.");
    type_into("go_to_thread", "12000000");
    const ThreadId thread{46875, 0};
    EXPECT_THAT(inspection().threads(), ElementsAre(thread));
    EXPECT_TRUE(QRectF(grid()->rect()).contains(grid()->box_of(thread)));
    ASSERT_TRUE(map->isVisible());
    const double before = map->frame().top();
    photograph_all("minimap");

    QTest::mouseClick(map, Qt::LeftButton, {}, {map->width() / 2, 8});
    EXPECT_LT(map->frame().top(), before / 2);
    const auto asks_for_the_view = [&] {
        return !wanted.empty() && !wanted.back().blocks.empty() &&
               wanted.back().blocks.front().first < thread.block / 2;
    };
    EXPECT_TRUE(wait_until(asks_for_the_view));
    QObject::disconnect(&inspection(), &Inspection::detail_wanted, grid(), nullptr);
}

TEST_F(Pictures, TheWheelZoomsFromTheLaunchToTheThreadUnderThePointer) {
    show(made::writing_run({{256, 256}, {16, 16}}, 64));
    const QPoint point = grid()->box_of({256 * 128 + 128, 0}).center().toPoint();
    const ThreadId held = grid()->grid_layout().thread_near(point);
    for (int notch = 0; notch < 60; ++notch) {
        QWheelEvent wheel(point, point, {}, {0, 120}, {}, Qt::ControlModifier, Qt::NoScrollPhase,
                          false);
        QCoreApplication::sendEvent(grid()->viewport(), &wheel);
        ASSERT_TRUE(grid()->box_of(held).intersects(grid()->viewport()->rect())) << grid()->zoom();
    }
    EXPECT_EQ(grid()->zoom(), GridLayout::closest_zoom);
    EXPECT_TRUE(grid()->box_of(held).contains(point));
}

TEST_F(Pictures, ShowsOneSliceOfThreeDimensions) {
    show(made::writing_run({{2, 1, 2}, {4, 2, 3}}, 96));
    auto* slice = find<QSpinBox>("slice");
    click("slice_z");
    slice->setValue(4);
    EXPECT_EQ(grid()->picture().shape(), (LaunchShape{{2}, {4, 2}}));
    click_thread({1, 5});
    ASSERT_THAT(inspection().threads(), SizeIs(1));
    EXPECT_EQ(inspection().launch()->shape.global_index(inspection().threads()[0]),
              (Dim3{5, 1, 4}));
    photograph_all("slice");
    inspection().select(SelectedThread{0, {0, 9}});
    EXPECT_EQ(slice->value(), 1);

    click("slice_x");
    EXPECT_EQ(grid()->picture().shape(), (LaunchShape{{1, 2}, {2, 3}}));
    EXPECT_EQ(slice->value(), 1) << "the slice goes through the selected thread";
    find<QSlider>("slice_slider")->setValue(6);
    click_thread({1, 3});
    EXPECT_EQ(inspection().launch()->shape.global_index(inspection().threads().at(0)),
              (Dim3{6, 1, 4}));
    photograph_all("slice-x");
    const QJsonObject settings = grid()->settings();
    click("slice_none");
    EXPECT_EQ(grid()->picture().shape(), inspection().launch()->shape);
    grid()->apply(settings);
    EXPECT_EQ(grid()->picture().slice(), (picture::Slice{picture::SliceAxis::x, 6}));
}

TEST_F(Pictures, SelectsSeveralThreadsAndDrawsTheirLines) {
    show(made::writing_run({{1}, {16}}, 16));
    const auto* lines = find<AccessLines>("access_lines");
    const auto centre = [this](std::uint32_t thread) {
        return grid()->box_of({0, thread}).center().toPoint();
    };
    QTest::mousePress(grid()->viewport(), Qt::LeftButton, {}, centre(2));
    QTest::mouseMove(grid()->viewport(), centre(5));
    QTest::mouseRelease(grid()->viewport(), Qt::LeftButton, {}, centre(5));
    QTest::mouseClick(grid()->viewport(), Qt::LeftButton, Qt::ControlModifier, centre(9));
    settle();
    EXPECT_THAT(values()->lit_values(), ElementsAre(2, 3, 4, 5, 9));
    ASSERT_THAT(lines->lines(), SizeIs(5));
    const QPoint value =
        values()->viewport()->mapTo(lines->parentWidget(), values()->box_of(2).center().toPoint());
    EXPECT_TRUE(lines->lines().front().value.contains(value));
    photograph_all("lines");

    QTest::keyClick(grid(), Qt::Key_Right, Qt::ShiftModifier);
    QTest::keyClick(grid(), Qt::Key_Right, Qt::ShiftModifier);
    EXPECT_THAT(values()->lit_values(), ElementsAre(9, 10, 11));
    QTest::keyClick(grid(), Qt::Key_W);
    EXPECT_THAT(inspection().threads(), SizeIs(16));
    trigger("Lines from Threads to Values");
    EXPECT_FALSE(lines->isVisible());
}

TEST_F(Pictures, LanesAndMemoryFollowTheTimeCursor) {
    show(run_with_barrier());
    const auto step_to = [this](std::uint32_t record) {
        inspection().set_moment(inspection().timeline()->moment_of_record(0, record));
        finish();
    };
    step_to(1);
    EXPECT_EQ(legend(), "block 0:, 8 active, 24 masked off, 32 waiting");
    EXPECT_TRUE(editor()->is_current(2));
    photograph_all("stepping");
    step_to(2);
    EXPECT_EQ(values()->series().actual_text(31, false), "31");
    EXPECT_EQ(values()->series().actual_text(32, false), "–");
    EXPECT_THAT(values_legend(), HasSubstr("at the time cursor"));

    shell().values().show_buffer("tile");
    EXPECT_EQ(values()->series().actual_text(7, false), "7");
    step_to(4);
    EXPECT_EQ(find<QSpinBox>("shared_block")->value(), 1);
    EXPECT_THAT(values()->lit_values(), ElementsAre(0, 1, 2, 3));
    EXPECT_EQ(values()->series().actual_text(8, false), "–");
    inspection().set_moment(std::nullopt);
    EXPECT_EQ(values()->series().actual_text(8, false), "8");
    EXPECT_EQ(values()->series().actual_text(7, false), "–");
    EXPECT_FALSE(editor()->is_current(2));
    click_value(9);
    EXPECT_THAT(grid()->lit_threads(), ElementsAre(ThreadId{1, 33}));
}

TEST_F(Pictures, OneWrongValueAmongManyShowsAndCanBeClickedInEveryPicture) {
    constexpr std::uint64_t wrong = 333'333;
    Recording run = made::writing_run({{2048}, {256}}, 1 << 19);
    made::spoil(run, wrong, 333'000);
    show(run);
    for (const QString mode : {"heat", "image", "plot"}) {
        act("show_" + mode);
        inspection().select({});
        const QPointF place = values()->box_of(wrong).center();
        EXPECT_GT(pixels_near(place, theme().wrong), 0) << mode.toStdString();
        QTest::mouseClick(values()->viewport(), Qt::LeftButton, {}, place.toPoint() + QPoint(1, 1));
        ASSERT_NE(inspection().element(), nullptr);
        EXPECT_EQ(inspection().element()->offset, wrong * 4) << mode.toStdString();
        photograph("one-wrong-" + mode);
    }
    act("show_heat");
    act("show_difference");
    EXPECT_EQ(values_legend(), "1 wrong, -333 to 333, actual − expected");
}

TEST_F(Pictures, NumbersComeInHexadecimalAndInRowsOfAnyWidth) {
    Recording run = made::writing_run({{1}, {32}}, 36);
    made::spoil(run, 20, 4);
    show(run);
    trigger("Hexadecimal");
    trigger("In Two Dimensions");
    EXPECT_EQ(values()->box_of(6).left(), values()->box_of(0).left());
    find<QSpinBox>("row_width")->setValue(9);
    EXPECT_EQ(values()->box_of(9).left(), values()->box_of(0).left());
    values()->setFocus();
    press(QKeySequence("Ctrl+G"));
    type_into("go_to_value", "2, 2");
    EXPECT_EQ(values()->accessibleDescription().toStdString(),
              "out[20] = 0x4\nrow 2, column 2\nexpected: 0x14\ndifference: -0x10");
}

TEST_F(Pictures, SettingsBringTheViewsBackEvenBeforeTheRunIsThere) {
    const Recording run = made::writing_run({{8, 8, 2}, {8, 8}}, 8192);
    show(run);
    grid()->set_color_by(ColorBy::warp);
    grid()->set_slice(picture::Slice{.index = 1});
    grid()->go_to("40, 30, 1");
    shell().values().controls().set_mode(ValueMode::plot);
    shell().values().controls().set_rows({128});
    const QJsonObject of_grid = grid()->settings();
    const QJsonObject of_values = shell().values().settings();
    const ValueStyle style = values()->value_style();

    grid()->apply({});
    shell().values().apply({});
    EXPECT_EQ(values()->value_style().mode, ValueMode::heat);
    inspection().show(nullptr);
    grid()->apply(of_grid);
    shell().values().apply(of_values);
    show(run);
    EXPECT_EQ(grid()->color_by(), ColorBy::warp);
    EXPECT_EQ(grid()->picture().slice(), picture::Slice{.index = 1});
    EXPECT_EQ(grid()->zoom(), of_grid["zoom"].toDouble());
    EXPECT_EQ(values()->value_style(), style);
}

TEST_F(Pictures, ASecondBufferGetsLinesToo) {
    show(run_with_barrier());
    shell().show_tool("buffer");
    settle();
    EXPECT_EQ(find<ValuesView>("second_values")->series().name, "tile");
    click_thread({0, 1});
    settle();
    EXPECT_THAT(find<AccessLines>("access_lines")->lines(), SizeIs(2));
    photograph_all("second-buffer");
}

TEST_F(Pictures, EveryViewExportsAsVectorsWithTheUsersTextAsText) {
    Recording run = made::writing_run({{1}, {16}}, 16);
    run.outputs[0].name = "<b>&\"out\x01";
    run.sources[0].text += "// </svg><script>\n";
    made::spoil(run, 3, 7);
    show(run);
    act("show_heat");
    QStringList texts;
    for (const Exportable& view : Exportable::all_in(*window)) {
        const QByteArray svg = view.svg();
        QXmlStreamReader reader(svg);
        while (!reader.atEnd()) {
            reader.readNext();
            EXPECT_NE(reader.name().toString(), "script");
            texts << reader.text().toString();
        }
        EXPECT_FALSE(reader.hasError()) << view.title().toStdString();
        EXPECT_TRUE(QSvgRenderer(svg).isValid());
    }
    EXPECT_THAT(texts.join("").toStdString(), HasSubstr("<b>&\"out"));
    EXPECT_THAT(texts.join("").toStdString(), HasSubstr("</svg><script>"));
    for (QWidget* view : std::array<QWidget*, 2>{grid(), values()}) {
        EXPECT_THAT(Exportable(*view).svg().toStdString(), Not(HasSubstr("<image")));
    }
}

TEST_F(Pictures, ExportsTheViewThatHasTheFocus) {
    show(made::writing_run({{1}, {16}}, 16));
    const QString path = qt_path(home.path() / "my threads.png");
    grid()->setFocus();
    answer_file_dialog({path});
    press(QKeySequence("Ctrl+E"));
    EXPECT_EQ(QImage(path).size(), shell().threads().size() * 2);
    EXPECT_THROW(Exportable(*grid()).save(home.path() / "threads.gif"), InputError);

    shell().show_tool("sectors");
    auto* menu = find<QMenu>("export_picture");
    emit menu->aboutToShow();
    std::vector<std::string> offered;
    for (const QAction* action : menu->actions()) {
        offered.push_back(action->text().toStdString());
    }
    EXPECT_THAT(offered, Contains("Lanes to Sectors…"));
    EXPECT_THAT(offered, Contains("Values…"));
}

} // namespace
} // namespace warpglass::gui

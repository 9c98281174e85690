// A learner's way through the lessons, in the real window with real runs.
#include "tests/app/gui/harness.h"

#include <QLineEdit>
#include <QSlider>
#include <QTabWidget>
#include <QTreeWidget>

namespace warpglass::gui {
namespace {

using testing::HasSubstr;
using testing::Not;
using Lessons = WindowTest;

TEST_F(Lessons, ChangeAParameterMendTheCodeAndSeeTheVerdictTurn) {
    start({"dim3-typo"});
    EXPECT_EQ(label("headline"), "19 of 20 values are wrong.");
    EXPECT_EQ(legend(), "1 wrote, 19 not run");
    photograph("dim3-typo");

    type_into("field_n", "12");
    EXPECT_THAT(editor()->contents(), HasSubstr("int n = 12;"));
    settle();
    EXPECT_EQ(label("headline"), "11 of 12 values are wrong.");

    retype("12", "9");
    EXPECT_EQ(find<QLineEdit>("field_n")->text().toStdString(), "9");
    settle();
    EXPECT_EQ(label("headline"), "8 of 9 values are wrong.");

    retype("block = (", "block(");
    EXPECT_THAT(label("activity"), HasSubstr("Out of date"));
    click("run");
    settle();
    EXPECT_EQ(tone(), "right");
    EXPECT_TRUE(workbench().guide()->progress().solved);
    click_thread({0, 4});
    photograph("dim3-typo-mended");
}

TEST_F(Lessons, TheNewestValueOfADraggedSliderWins) {
    start({"dim3-typo"});
    for (int step = 0; step < 10; ++step) {
        QTest::keyClick(find<QSlider>("slider_n"), Qt::Key_Right);
        ASSERT_TRUE(
            wait_until([this] { return workbench().runs().busy() || !workbench().busy(); }));
    }
    settle();
    EXPECT_EQ(recording().outputs.at(0).count, 30U);

    type_into("field_n", "many");
    EXPECT_THAT(editor()->contents(), HasSubstr("int n = 30;"));
    EXPECT_EQ(find<QLineEdit>("field_n")->property("tone").toString().toStdString(), "wrong");
}

TEST_F(Lessons, TheCauseIsHiddenUntilAskedForAndItsEditCanBeUndone) {
    start({"dim3-typo"});
    const std::string original = editor()->contents();
    EXPECT_THAT(page("findings") + label("sentence") + annotations(), Not(HasSubstr("comma")));
    EXPECT_FALSE(find<QPushButton>("try_edit")->isVisible());

    click("tell_cause");
    settle();
    EXPECT_THAT(page("findings"), HasSubstr("comma"));
    EXPECT_NE(annotations(), "");
    click_thread({0, 0});
    photograph("dim3-typo-revealed");
    window->resize(1280, 720);
    photograph("dim3-typo-revealed-small");

    click("try_edit");
    settle();
    EXPECT_EQ(tone(), "right");
    editor()->undo();
    EXPECT_EQ(editor()->contents(), original);
}

TEST_F(Lessons, ValuesThatAvoidTheBugDoNotSolveIt) {
    start({"dim3-typo", "--preset", "last-working"});
    EXPECT_TRUE(recording().outputs.at(0).wrong_indices.empty());
    EXPECT_EQ(workbench().guide()->progress(), LessonProgress{});
}

TEST_F(Lessons, HintsComeOneAtATimeAndStepsThatTellWaitToBeAskedFor) {
    start({"dim3-typo"});
    while (find<QPushButton>("step_next")->isEnabled()) {
        click("step_next");
    }
    click("hint");
    EXPECT_THAT(page("lesson_text"), HasSubstr("Hint 1."));
    EXPECT_THAT(page("lesson_text"), Not(HasSubstr("Hint 2.")));
    EXPECT_FALSE(find<QPushButton>("step_next")->isEnabled());
    EXPECT_FALSE(workbench().inspection().revealed());
    photograph("dim3-typo-hint");
    click("step_tell");
    EXPECT_TRUE(workbench().inspection().revealed());
    EXPECT_THAT(page("lesson_text"), HasSubstr("comma operator"));
}

TEST_F(Lessons, EditsAndProgressSurviveARestartAndResetCanBeUndone) {
    start({"dim3-typo"});
    const std::string original = editor()->contents();
    retype("20", "7");
    click("step_next");
    const std::string edited = editor()->contents();

    start({});
    EXPECT_EQ(editor()->contents(), edited);
    EXPECT_EQ(workbench().guide()->progress().step, 1U);
    click("reset");
    EXPECT_EQ(editor()->contents(), original);
    editor()->undo();
    EXPECT_EQ(editor()->contents(), edited);
}

TEST_F(Lessons, TheSolutionStandsBesideMyCodeAndRunsWithMyParameters) {
    start({"dim3-typo", "--set", "n=13"});
    click("solution");
    click("run_solution");
    settle();
    const CodeEditor* solution = find<SourceTabs>("solution_code")->editor(0);
    EXPECT_TRUE(editor()->isVisible() && solution->isVisible() && solution->isReadOnly());
    EXPECT_EQ(tone(), "right");
    EXPECT_EQ(recording().outputs.at(0).count, 13U);
    EXPECT_FALSE(workbench().guide()->progress().solved);
    photograph("dim3-typo-solution");
    click("solution");
    settle();
    EXPECT_EQ(tone(), "wrong");
}

TEST_F(Lessons, ACompileErrorShowsAtItsLineWithoutAsking) {
    start({"dim3-typo"});
    retype("+= 1", "+= one");
    click("run");
    settle();
    EXPECT_THAT(annotations(), HasSubstr("one"));
    EXPECT_FALSE(workbench().inspection().revealed());
    photograph("compile-error");
}

TEST_F(Lessons, APresetSetsTheDeviceAndASecondBugGetsItsOwnTurn) {
    start({"array-square"});
    photograph("array-square");
    choose("presets", "As reported");
    settle();
    EXPECT_EQ(recording().device.id, "quadro-fx-3700m");
    EXPECT_THAT(find<QPushButton>("engine")->text().toStdString(), HasSubstr("3700M"));
    EXPECT_EQ(legend(), "262656 not run");

    click("tell_cause");
    settle();
    photograph("array-square-revealed");
    retype("block_size, blocks>", "blocks, block_size>");
    click("run");
    settle();
    const LessonGuide& guide = *workbench().guide();
    EXPECT_EQ(guide.lesson().steps[guide.progress().step].finding, FindingKind::uninitialized_read);
    EXPECT_FALSE(workbench().inspection().revealed());
    EXPECT_FALSE(guide.progress().solved);
    photograph("array-square-second-bug");
}

TEST_F(Lessons, PrintedTextStandsBesideTheDeviceBuffer) {
    start({"first-value"});
    EXPECT_TRUE(values()->series().output->wrong_indices.empty());
    EXPECT_TRUE(find<QTableView>("printed")->isVisible());
    EXPECT_EQ(tone(), "wrong");
    click_value(9);
    photograph("first-value");
    window->resize(1280, 720);
    photograph("first-value-small");
}

TEST_F(Lessons, AnElementLightsEveryThreadThatRacedForIt) {
    start({"racing-writes"});
    click_value(0);
    EXPECT_EQ(grid()->lit_threads().size(), 5U);
    EXPECT_THAT(legend(), Not(HasSubstr("raced")));
    photograph("racing-writes");
    click("tell_cause");
    EXPECT_THAT(legend(), HasSubstr("raced"));
    photograph("racing-writes-revealed");
}

TEST_F(Lessons, RefusedChildrenShowOnceAskedFor) {
    start({"nested-launches", "--preset", "scale-model"});
    EXPECT_EQ(legend(), "48 called a launch");
    click("tell_cause");
    EXPECT_EQ(legend(), "16 child refused, 32 called a launch");
    find<QTabWidget>("details")->setCurrentIndex(2);
    click_thread({40, 0});
    photograph("nested-launches-revealed");
}

} // namespace
} // namespace warpglass::gui

// Predictions, links, the lesson list, Check, and the exports.
#include "app/gui/grid/thread_panel.h"
#include "app/gui/lesson/link_follower.h"
#include "core/progress/lessons.h"
#include "tests/app/gui/study.h"

#include <QListWidget>
#include <QTextBlock>

namespace warpglass::gui {
namespace {

using testing::HasSubstr;
using testing::Not;

class Learner : public StudyTest {
protected:
    void write_text(const std::string& markdown) {
        write_file(source / "first-lesson/lesson.md", markdown);
    }

    void click_link(const QString& words) {
        auto* text = find<QTextBrowser>("lesson_text");
        QTextCursor cursor = text->document()->find(words);
        ASSERT_FALSE(cursor.isNull()) << words.toStdString();
        cursor.setPosition(cursor.selectionStart() + 1);
        QTest::mouseClick(text->viewport(), Qt::LeftButton, {}, text->cursorRect(cursor).center());
        settle();
    }

    std::string check_verdict() {
        EXPECT_TRUE(wait_until([this] { return !find<QPushButton>("check_stop")->isVisible(); }));
        settle();
        return label("check_headline");
    }
};

TEST_F(Learner, APredictionCoversTheOutcomeUntilItIsAnsweredOrAskedFor) {
    write_text("## Look\n\nSee [the last](warpglass:thread/127).\n\n### Predict\n\n"
               "How *many* threads start for `n` = 100?\n\n- [ ] 100 <b>\n- [x] 128\n\n"
               "Blocks come whole.\n\n## Again\n\n### Predict\n\nSure?\n\n- [x] Yes\n- [ ] No\n");
    start_in_lesson();
    EXPECT_EQ(workbench().inspection().recording(), nullptr);
    EXPECT_THAT(label("cover_question"), HasSubstr("How many threads start"));
    EXPECT_THAT(page("lesson_text"), Not(HasSubstr("Blocks come whole")));
    EXPECT_EQ(window->focusWidget(), find<QWidget>("cover"));
    photograph_all("prediction");
    click_link("the last");
    EXPECT_TRUE(workbench().veiled());

    find<QWidget>("cover")->setFocus();
    for (const char* stop : {"choice_0", "choice_1", "reveal"}) {
        press(Qt::Key_Tab);
        EXPECT_EQ(window->focusWidget(), find<QWidget>(stop)) << stop;
    }
    find<QWidget>("choice_0")->setFocus();
    press(Qt::Key_Return);
    settle();
    EXPECT_EQ(workbench().inspection().thread(), nullptr);
    EXPECT_EQ(recording().launches.at(0).shape.threads(), 128U);
    EXPECT_THAT(page("lesson_text"),
                HasSubstr("You said: 100 <b> The answer: 128 Blocks come whole."));
    EXPECT_EQ(window->focusWidget(), shell().threads().view());
    photograph("prediction-answered");

    click("step_next");
    EXPECT_TRUE(workbench().veiled());
    click("step_previous");
    EXPECT_FALSE(workbench().veiled());
    click("step_next");
    click("reveal");
    EXPECT_THAT(page("lesson_text"), HasSubstr("The answer: Yes"));

    start({});
    EXPECT_FALSE(workbench().veiled());
    EXPECT_EQ(workbench().guide()->progress().answers,
              (decltype(LessonProgress::answers){{0, 0}, {1, std::nullopt}}));
}

TEST_F(Learner, LinksActOnTheViewsInOrder) {
    write_text("## Look\n\n[grow](warpglass:set/n=200,block_size=64&thread/199) "
               "[`out[7]`](warpglass:element/out/7) [store](warpglass:line/10) "
               "[printed](warpglass:tool/console) [nobody](warpglass:thread/999) "
               "[disk](file:///nowhere) [other](warpglass:lesson/dim3-typo)");
    start_in_lesson();
    const Inspection& inspection = workbench().inspection();
    click_link("grow");
    ASSERT_NE(inspection.thread(), nullptr);
    EXPECT_EQ(inspection.thread()->thread, (ThreadId{3, 7}));
    click_link("out[7]");
    ASSERT_NE(inspection.element(), nullptr);
    EXPECT_EQ(recording().buffers.at(inspection.element()->buffer).name, "out");
    EXPECT_EQ(inspection.element()->offset, 28);
    click_link("printed");
    EXPECT_EQ(find<QTabWidget>("details")->currentWidget()->property("link_name"), "console");

    editor()->insertAt("// one\n// two\n", 0, 0);
    click_link("store");
    int line = 0;
    int column = 0;
    editor()->getCursorPosition(&line, &column);
    EXPECT_THAT(editor()->text(line).toStdString(), HasSubstr("out[i] = 2 * in[i];"));

    click_link("nobody");
    EXPECT_THAT(label("notice"), HasSubstr("no such thread"));
    click_link("disk");
    EXPECT_THAT(label("notice"), HasSubstr("only into the views"));
    click_link("other");
    EXPECT_EQ(workbench().document().lesson->id, "dim3-typo");
}

TEST_F(Learner, EveryViewThatALinkMayNameExists) {
    start({"dim3-typo"});
    LinkFollower links(shell());
    for (const std::string_view id : lesson::link::tool_ids) {
        links.follow(QUrl("warpglass:tool/" + qt_text(id)));
        EXPECT_EQ(label("notice"), "") << id;
    }
    for (const std::string_view name : lesson::link::colourings) {
        EXPECT_NE(window->findChild<QAction*>("colour_" + qt_text(name)), nullptr) << name;
    }
}

TEST(LinkedLines, FollowEditsAndStayAtALineThatWasRewritten) {
    EXPECT_EQ(line_after_edits("a\nb\nc", "new\na\n\nb\nc", 3), 5);
    EXPECT_EQ(line_after_edits("a\nb\nc", "new\na\nB\nc", 2), 3);
    EXPECT_EQ(line_after_edits("a\nb\nc", "c", 3), 1);
}

TEST_F(Learner, TheListUnfoldsOneChapterAndAnyLessonCanBeSkippedTo) {
    start({"dim3-typo"});
    QTreeWidgetItem* here = listed("Only one thread ran")->parent();
    QTreeWidgetItem* later = listed("Racing writes")->parent();
    EXPECT_TRUE(here->isExpanded() && !later->isExpanded());
    photograph_all("lesson-list");

    auto* list = find<QTreeWidget>("lesson_list");
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualItemRect(later).center());
    EXPECT_TRUE(later->isExpanded());
    list->setCurrentItem(listed("Racing writes"));
    QTest::keyClick(list, Qt::Key_Return);
    EXPECT_EQ(workbench().document().lesson->id, "racing-writes");
    EXPECT_FALSE(here->isExpanded());
    photograph("lesson-list-long");
    trigger("Next Lesson");
    EXPECT_EQ(list->currentItem(), later->child(1));
}

TEST_F(Learner, CheckShrinksAFailureLoadsItAndTicksAPass) {
    pack::new_lesson(source, {.title = "Second"});
    change_file("lesson.md", "## Mend it", "## Mend it {finding=out-of-bounds}");
    start_in_lesson();
    click("check");
    photograph("check-running");
    EXPECT_EQ(check_verdict(), "Not yet.");
    const std::string words = page("check_words");
    EXPECT_THAT(words, HasSubstr("fails is n = 1, block_size = 2"));
    photograph_all("check-failed");
    const QSize usual = window->size();
    for (const QSize size : {QSize(1920, 1080), QSize(1280, 720), usual}) {
        window->resize(size);
        settle();
        EXPECT_EQ(window->size(), size);
    }
    click("check_cause");
    EXPECT_GT(page("check_words").size(), words.size());

    click("check_load");
    settle();
    EXPECT_EQ(recording().launches.at(0).shape.threads(), 2U);
    EXPECT_EQ(recording().findings.at(0).kind, FindingKind::out_of_bounds);
    photograph("check-loaded");

    editor()->insertAt("  if (i < n)\n  ", 9, 0);
    click("run");
    settle();
    EXPECT_EQ(standing_of("First lesson"), "Runs right, and waits for Check");
    click("step_check");
    EXPECT_EQ(check_verdict(), "Passed.");
    const auto* cases = find<QListWidget>("check_cases");
    EXPECT_GT(cases->count(), 10);
    EXPECT_EQ(cases->item(cases->count() - 1)->data(Qt::AccessibleDescriptionRole), "passed");
    photograph_all("check-passed");
    click("check_onward");
    EXPECT_EQ(workbench().document().title, "Second");

    start({});
    EXPECT_TRUE(wait_until([this] { return standing_of("First lesson") == "Passed"; }));
    EXPECT_EQ(standing_of("Mine"), "1 of 2 passed");
}

TEST_F(Learner, ARightRunDoesNotSolveAnExerciseOnSpeedAndCheckShowsItsBudgets) {
    change_file("lesson.toml", "[[wrong]]",
                "[[budget]]\ncount = \"launches\"\nmost = 1\n\n"
                "[[budget]]\ncount = \"threads\"\nmost = 64\n\n[[wrong]]");
    start_in_lesson();
    mend();
    click("run");
    settle();
    EXPECT_EQ(workbench().guide()->progress(), LessonProgress{});
    click("check");
    EXPECT_EQ(check_verdict(), "Not yet.");
    const auto* budgets = find<QListWidget>("check_budgets");
    ASSERT_EQ(budgets->count(), 2);
    EXPECT_EQ(budgets->item(1)->text(), "Threads: 128 (at most 64)");
    EXPECT_EQ(budgets->item(1)->data(Qt::AccessibleDescriptionRole), "failed");
    photograph_all("check-budgets");
}

TEST_F(Learner, ACheckThatIsStoppedOrLeftBehindTicksNothing) {
    start_in_lesson();
    mend();
    click("check");
    click("check_stop");
    EXPECT_EQ(label("check_headline"), "Not checked yet.");
    click("check_again");
    workbench().open(Document::of_lesson(*lesson::find_lesson(shell().library(), "dim3-typo")));
    settle();
    EXPECT_EQ(shell().tool("check"), nullptr);
    window.reset();
    for (const progress::Entry& entry : progress::Store(data_folder()).load_all()) {
        EXPECT_FALSE(entry.work.progress.passed) << entry.key;
    }
}

TEST_F(Learner, TheFileMenuExportsTheRunAsAPageAndMyCodeAsAProject) {
    start_in_lesson();
    answer_file_dialog({qt_path(home.path() / "run")});
    trigger("This Run as a Web Page…");
    EXPECT_THAT(read_file(home.path() / "run.html"), HasSubstr("out-of-bounds"));
    mend();
    answer_file_dialog({qt_path(home.path())});
    trigger("This Lesson as an nvcc Project…");
    EXPECT_EQ(read_file(home.path() / "first-lesson/start.cu"), editor()->contents());
}

} // namespace
} // namespace warpglass::gui

// A lecturer's flows: making a class, presenting it, and going live.
#include "app/gui/common/text.h"
#include "app/gui/present/lecture.h"
#include "app/gui/present/preparation.h"
#include "tests/app/gui/harness.h"

#include <QApplication>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QPlainTextEdit>

namespace warpglass::gui {
namespace {

// A laptop with no compiler, for as long as this lasts.
class WithoutCompilers {
public:
    WithoutCompilers() {
        qputenv("PATH", "/no-programs");
        qputenv("WARPGLASS_NVCC", "/no-programs/nvcc");
    }
    ~WithoutCompilers() {
        qputenv("PATH", path_);
        qputenv("WARPGLASS_NVCC", nvcc_);
    }
    WithoutCompilers(const WithoutCompilers&) = delete;
    WithoutCompilers& operator=(const WithoutCompilers&) = delete;

private:
    QByteArray path_ = qgetenv("PATH");
    QByteArray nvcc_ = qgetenv("WARPGLASS_NVCC");
};

class Classes : public WindowTest {
protected:
    Lecture& lecture() { return *shell().findChild<Lecture*>(); }

    void key(const QKeySequence& keys) {
        press(keys);
        settle();
    }

    // A prediction about the twenty players, and then its cause.
    void open_small_class() {
        start({"dim3-typo"});
        workbench().set_veiled(false);
        settle();
        scenes::Class small{.folder = folder, .title = "Week 1"};
        const scenes::Run run{.lesson = "dim3-typo"};
        scenes::add_scene(small, 0,
                          {.title = "Twenty players",
                           .minutes = 2.5,
                           .question = "What does <b>it</b> print?",
                           .choices = {"`1 2 3`", "`1 1 2`"},
                           .caption = "Only one gained.",
                           .notes = "> Wait for hands.\n\nWho said A?",
                           .viewpoint = {.line = {0, 23}, .threads = {{0, 0}}}},
                          run, recording());
        scenes::add_scene(small, 1, {.title = "The comma", .viewpoint = {.cause = true}}, run,
                          recording());
        shell().open({qt_path(folder)});
        settle();
    }

    std::vector<std::string> saved_titles() {
        std::vector<std::string> titles;
        for (const scenes::Scene& scene :
             scenes::load_class(lecture().open_class()->folder).scenes) {
            titles.push_back(scene.title);
        }
        return titles;
    }

    void annotate(const QString& title, const QString& notes) {
        click("scene_edit");
        auto* field = find<QLineEdit>("scene_title");
        field->setText(title);
        find<QPlainTextEdit>("scene_notes")->setPlainText(notes);
        qobject_cast<QDialog*>(field->window())->accept();
        QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
    }

    std::filesystem::path folder = home.path() / "week é";
};

TEST_F(Classes, OnOneScreenTheNotesGetOutOfTheWay) {
    open_small_class();
    const auto row_height = [this] {
        const auto* list = shell().tool("scenes")->findChild<QListWidget*>();
        return list->visualItemRect(list->item(0)).height();
    };
    const int height = row_height();
    key(Qt::Key_F5);
    const auto notes_shown = [] {
        return std::ranges::any_of(QApplication::topLevelWidgets(), [](const QWidget* each) {
            return each->objectName() == "notes_window" && each->isVisible();
        });
    };
    for (const Qt::Key closing : {Qt::Key_N, Qt::Key_Escape, Qt::Key_B}) {
        key(Qt::Key_N);
        EXPECT_TRUE(notes_shown());
        key(closing);
        EXPECT_FALSE(notes_shown());
        EXPECT_TRUE(window->isFullScreen());
    }
    key(Qt::Key_B);
    key(Qt::Key_Escape);
    EXPECT_EQ(row_height(), height);
}

TEST_F(Classes, AClickerPredictsRevealsAndGoesOn) {
    open_small_class();
    key(Qt::Key_F5);
    EXPECT_TRUE(window->isFullScreen());
    EXPECT_THAT(label("cover_question"), testing::HasSubstr("What does &lt;b&gt;it&lt;/b&gt;"));
    EXPECT_THAT(label("slide_label"), testing::StartsWith("Replay of"));
    EXPECT_EQ(shell().inspection().recording(), nullptr);
    EXPECT_EQ(label("headline") + label("slide_caption") + annotations(), "");
    EXPECT_FALSE(grid()->isVisible() || editor()->is_lit(9));
    photograph_all("present-predict");

    key(Qt::Key_PageDown);
    EXPECT_EQ(label("headline"), "19 of 20 values are wrong.");
    EXPECT_EQ(label("slide_caption"), "Only one gained.");
    EXPECT_TRUE(editor()->is_lit(9));
    EXPECT_EQ(annotations(), "");
    photograph_all("present-outcome");

    key(Qt::Key_Right);
    EXPECT_EQ(label("slide_title"), "The comma");
    EXPECT_THAT(annotations(), testing::HasSubstr("comma operator"));
    key(Qt::Key_PageDown);
    key(Qt::Key_PageUp);
    EXPECT_EQ(label("slide_caption"), "Only one gained.");
    key(Qt::Key_PageUp);
    EXPECT_TRUE(workbench().veiled());

    key(Qt::Key_Period);
    EXPECT_EQ(window->grab().toImage().pixelColor(300, 300), Qt::black);
    key(Qt::Key_PageDown);
    EXPECT_TRUE(workbench().veiled()) << "the key that ends the black does nothing else";
    key(Qt::Key_Escape);
    EXPECT_FALSE(window->isFullScreen());
    EXPECT_TRUE(find<QListWidget>("scene_list")->isVisible());
}

TEST_F(Classes, WithNoCompilerScenesReplayAndGoingLiveSaysWhyNot) {
    open_small_class();
    const WithoutCompilers laptop;
    start({qt_path(folder)});
    key(Qt::Key_F5);
    key(Qt::Key_PageDown);
    EXPECT_EQ(label("headline"), "19 of 20 values are wrong.");
    key(Qt::Key_L);
    EXPECT_EQ(label("headline"), "Nothing can run yet.");
    key(Qt::Key_Escape);
    EXPECT_EQ(label("headline"), "19 of 20 values are wrong.");
    trigger("Prepare the Class");
    ASSERT_TRUE(wait_until([this] { return !shell().findChild<Preparation*>()->busy(); }));
    EXPECT_THAT(label("notice"), testing::StartsWith("Recorded scenes will replay"));
}

TEST_F(Classes, OneZoomMagnifiesTheCodeAndTheGrid) {
    open_small_class();
    key(Qt::Key_F11);
    window->setWindowState({});
    window->resize(1280, 720);
    key(Qt::Key_PageDown);
    const auto on_screen = [](const QWidget* widget) {
        return widget->mapToGlobal(QPointF(100, 0)).x() - widget->mapToGlobal(QPointF()).x();
    };
    EXPECT_NEAR(on_screen(editor()), 120, 1);
    key(Qt::Key_Minus);
    EXPECT_NEAR(on_screen(editor()), 110, 1);
    EXPECT_NEAR(on_screen(grid()), 110, 1);
    window->resize(1920, 1080);
    key(Qt::Key_0);
    EXPECT_NEAR(on_screen(grid()), 180, 1);
}

TEST_F(Classes, GoingLiveStartsFromCleanCodeAndLeavesMyWorkAlone) {
    open_small_class();
    shell().open({"dim3-typo"});
    retype("int n = 20", "int n = 7");
    settle();
    key(Qt::Key_F11);
    key(Qt::Key_PageDown);
    key(Qt::Key_L);
    EXPECT_THAT(label("slide_label"), testing::StartsWith("Live"));
    EXPECT_EQ(label("headline"), "19 of 20 values are wrong.");

    key(Qt::Key_H);
    retype("block = (", "block(");
    key(Qt::Key_F5);
    EXPECT_EQ(shell().inspection().recording(), nullptr);
    key(Qt::Key_PageDown);
    EXPECT_EQ(tone(), "right");
    EXPECT_FALSE(recording().replay);

    key(Qt::Key_Escape);
    EXPECT_TRUE(recording().replay);
    EXPECT_EQ(tone(), "wrong");
    key(Qt::Key_L);
    EXPECT_EQ(tone(), "right") << "the edits made in class are still there";
    trigger("Close the Class");
    EXPECT_THAT(editor()->contents(), testing::HasSubstr("int n = 7"));
    EXPECT_THAT(editor()->contents(), testing::HasSubstr("block = ("));
}

TEST_F(Classes, PreparingKeepsMyEditsAsideAndGivesThemBack) {
    open_small_class();
    shell().open({"dim3-typo"});
    retype("int n = 20", "int n = 7");
    trigger("Prepare the Class");
    ASSERT_TRUE(wait_until([this] { return !shell().findChild<Preparation*>()->busy(); }));
    EXPECT_THAT(label("notice"), testing::StartsWith("The class is ready"));
    shell().open({"dim3-typo"});
    EXPECT_THAT(editor()->contents(), testing::HasSubstr("int n = 20"));
    retype("int n = 20", "int n = 3");
    trigger("Close the Class");
    EXPECT_THAT(editor()->contents(), testing::HasSubstr("int n = 7"));
}

TEST_F(Classes, ScenesKeepTheirParametersSelectionAndStepAndCanBeArranged) {
    start({"dim3-typo", "--set", "n=6"});
    workbench().set_veiled(false);
    settle();
    shell().inspection().set_moment(inspect::Moment{.call = 1});
    click_value(3);
    find<QAction>("colour_warp")->trigger();
    trigger("Add This as a Scene");
    annotate("Six", "Say \"six\".");
    workbench().set_parameter("n", "9");
    settle();
    trigger("Add This as a Scene");
    annotate("Nine", "");
    click("scene_up");
    EXPECT_THAT(saved_titles(), testing::ElementsAre("Nine", "Six"));
    answer_file_dialog({qt_path(folder)});
    trigger("Save the Class As…");

    start({qt_path(folder)});
    find<QListWidget>("scene_list")->setCurrentRow(1);
    settle();
    EXPECT_TRUE(recording().replay);
    EXPECT_THAT(editor()->contents(), testing::HasSubstr("int n = 6"));
    EXPECT_EQ(shell().inspection().element()->offset, 12);
    EXPECT_EQ(shell().inspection().moment(), inspect::Moment{.call = 1});
    EXPECT_TRUE(find<QAction>("colour_warp")->isChecked());
    EXPECT_EQ(lecture().scene()->notes, "Say \"six\".");
    photograph_all("scenes");
    click("scene_remove");
    window->findChild<QMessageBox*>()->button(QMessageBox::Yes)->click();
    EXPECT_THAT(saved_titles(), testing::ElementsAre("Nine"));
    EXPECT_THAT(editor()->contents(), testing::HasSubstr("int n = 9"));
}

TEST_F(Classes, ASceneOfMyOwnProgramGoesLiveWithItsInputAndPinnedValues) {
    const std::filesystem::path mine = home.path() / "mine";
    write_file(mine / "in.txt", "41");
    write_file(mine / "a.cu", R"(#include <cstdio>
int main() {
  int first = 0, *held;
  if (FILE* in = fopen("in.txt", "r")) fscanf(in, "%d", &first);
  cudaMalloc(&held, sizeof first);
  cudaMemcpy(held, &first, sizeof first, cudaMemcpyHostToDevice);
  cudaMemcpy(&first, held, sizeof first, cudaMemcpyDeviceToHost);
  cudaFree(held);
})");
    start({qt_path(mine / "a.cu")});
    click("expect");
    click("pin_run");
    settle();
    trigger("Add This as a Scene");
    const std::filesystem::path saved = lecture().open_class()->folder;
    start({qt_path(saved)});
    std::filesystem::remove_all(mine);
    lecture().toggle_live();
    settle();
    EXPECT_FALSE(recording().replay);
    EXPECT_EQ(recording().outputs.at(0).actual.text(0), "41");
    EXPECT_EQ(label("headline"), "The result is right.");
}

TEST_F(Classes, TheNotesFollowTheSceneAndPrint) {
    open_small_class();
    trigger("Speaker's Notes");
    const QList<QWidget*> windows = QApplication::topLevelWidgets();
    QWidget* notes = *std::ranges::find(windows, "notes_window", &QObject::objectName);
    const auto says = [notes](const char* name) {
        return notes->findChild<QLabel*>(name)->text().toStdString();
    };
    EXPECT_THAT(notes->findChild<QTextBrowser*>()->toPlainText().toStdString(),
                testing::HasSubstr("Wait for hands.\nWho said A?"));
    EXPECT_THAT(says("notes_clock"), testing::EndsWith("move on by 2:30"));
    EXPECT_EQ(says("notes_coming"), "The next press reveals the outcome.");
    QTest::keyClick(notes->windowHandle(), Qt::Key_PageDown);
    EXPECT_EQ(says("notes_coming"), "Next: The comma");
    answer_file_dialog({qt_path(home.path() / "notes")});
    trigger("Save the Notes as PDF…");
    EXPECT_THAT(read_file(home.path() / "notes.pdf"), testing::StartsWith("%PDF"));
}

TEST_F(Classes, ADamagedRecordingIsNamedAndItsSceneRunsLive) {
    open_small_class();
    write_file(folder / "run-1.wgrec", "cut short");
    shell().open({qt_path(folder / "class.toml")});
    EXPECT_THAT(label("notice"), testing::HasSubstr("run-1.wgrec"));
    EXPECT_FALSE(workbench().busy()); // the class is from elsewhere
    workbench().run();
    lecture().next();
    settle();
    EXPECT_FALSE(recording().replay);
    EXPECT_EQ(label("headline"), "19 of 20 values are wrong.");
}

TEST_F(Classes, TheShippedClassReplaysAnH100FromStartToEndWithNoCompiler) {
    const WithoutCompilers laptop;
    start({"five-bugs"});
    window->resize(1280, 720);
    key(Qt::Key_F5);
    window->setWindowState({});
    for (const scenes::Scene& scene : lecture().open_class()->scenes) {
        SCOPED_TRACE(scene.title);
        ASSERT_EQ(lecture().scene(), &scene);
        EXPECT_THAT(label("slide_label"), testing::StartsWith("Replay of GPU · NVIDIA H100"));
        if (!scene.question.empty()) {
            EXPECT_EQ(shell().inspection().recording(), nullptr);
            key(Qt::Key_PageDown);
        }
        if (scene.points.empty()) {
            EXPECT_THAT(recording().standard_output,
                        testing::HasSubstr(lecture().open_class()->run_of(scene).prints));
            EXPECT_EQ(shell().inspection().revealed(), scene.viewpoint.cause);
            EXPECT_EQ(shell().inspection().threads(), scene.viewpoint.threads);
        }
        photograph(QString("class-%1").arg(lecture().position() + 1, 2, 10, QChar('0')));
        key(Qt::Key_PageDown);
    }
}

TEST_F(Classes, ChangingTheShippedClassChangesACopy) {
    start({"five-bugs"});
    const std::filesystem::path shipped = lecture().open_class()->folder;
    const std::string before = read_file(shipped / "class.toml");
    annotate("Welcome", "");
    EXPECT_EQ(read_file(shipped / "class.toml"), before);
    EXPECT_EQ(saved_titles().front(), "Welcome");
    EXPECT_THAT(label("notice"), testing::HasSubstr("a copy of this class"));
}

} // namespace
} // namespace warpglass::gui

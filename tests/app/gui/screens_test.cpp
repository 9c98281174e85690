// Presenting on two screens, and under a window manager. Qt's platform is chosen once for a
// process, so each test runs itself again on the one that it needs.
#include "app/gui/common/text.h"
#include "app/gui/present/lecture.h"
#include "tests/app/gui/harness.h"

#include <QApplication>
#include <QProcess>
#include <QScreen>
#include <QStandardPaths>

#include <gmock/gmock.h>

namespace warpglass::gui {
namespace {

class Screens : public WindowTest {
protected:
    // False in the process that it has started.
    [[nodiscard]] static bool ran_apart(const QString& platform, QStringList command = {}) {
        if (qEnvironmentVariable("WARPGLASS_TEST_PLATFORM")
                .startsWith(platform.section('=', 0, 0))) {
            return false;
        }
        const testing::TestInfo* test = testing::UnitTest::GetInstance()->current_test_info();
        command << QCoreApplication::applicationFilePath()
                << QString("--gtest_filter=Screens.") + test->name();
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("WARPGLASS_TEST_PLATFORM", platform);
        QProcess child;
        child.setProcessEnvironment(environment);
        child.setProcessChannelMode(QProcess::MergedChannels);
        child.start(command.front(), command.mid(1));
        child.waitForFinished(-1);
        EXPECT_THAT(child.readAll().toStdString(), testing::HasSubstr("[  PASSED  ] 1 test"));
        return true;
    }

    [[nodiscard]] static QWidget* notes() {
        const QList<QWidget*> windows = QApplication::topLevelWidgets();
        const auto found = std::ranges::find(windows, "notes_window", &QObject::objectName);
        return found != windows.end() && (*found)->isVisible() ? *found : nullptr;
    }

    Lecture& lecture() { return *shell().findChild<Lecture*>(); }
};

TEST_F(Screens, TheSlideGoesToTheProjectorAndTheNotesStayWithTheLecturer) {
    write_file(home.path() / "screens.json", R"({"screens": [
        {"name": "laptop", "x": 0, "y": 0, "width": 1920, "height": 1080},
        {"name": "projector", "x": 1920, "y": 0, "width": 1280, "height": 720}]})");
    if (ran_apart("offscreen:configfile=" + qt_path(home.path() / "screens.json"))) {
        return;
    }
    const QRect laptop = QApplication::screens().at(0)->geometry();
    const QRect projector = QApplication::screens().at(1)->geometry();
    start({"five-bugs"});
    const QRect before = window->geometry();
    const auto key = [this](Qt::Key pressed) {
        press(pressed);
        settle();
    };
    key(Qt::Key_F5);
    EXPECT_EQ(window->geometry(), projector);
    ASSERT_NE(notes(), nullptr);
    EXPECT_TRUE(laptop.contains(notes()->geometry()));
    key(Qt::Key_S);
    EXPECT_EQ(window->geometry(), laptop);
    EXPECT_TRUE(projector.contains(notes()->geometry()));
    key(Qt::Key_S);
    key(Qt::Key_Escape);
    EXPECT_EQ(window->geometry(), before);
}

TEST_F(Screens, UnderAWindowManagerAClickerRunsTheFullScreen) {
    for (const char* program : {"xvfb-run", "openbox", "xdotool"}) {
        if (QStandardPaths::findExecutable(program).isEmpty()) {
            GTEST_SKIP() << "This test needs " << program << '.';
        }
    }
    if (ran_apart("xcb", {"xvfb-run", "-a", "-s", "-screen 0 1920x1080x24 -noreset", "sh", "-c",
                          R"(openbox >/dev/null 2>&1 &
                             until xdotool get_desktop >/dev/null 2>&1; do kill -0 $! || exit; sleep 0.1; done
                             exec "$0" "$1")"})) {
        return;
    }
    const auto key = [](const char* name, const std::function<bool()>& effect) {
        QProcess::execute("xdotool", {"key", name});
        return wait_until(effect);
    };
    const auto fills_screen = [this] { return window->geometry() == QRect(0, 0, 1920, 1080); };
    start({"five-bugs"});
    ASSERT_TRUE(wait_until([this] { return window->isActiveWindow(); }));
    const QSize before = window->size();
    ASSERT_TRUE(key("shift+F5", fills_screen));
    ASSERT_TRUE(key("Next", [this] { return lecture().position() == 1; }));
    ASSERT_TRUE(key("Left", [this] { return lecture().position() == 0; }));
    ASSERT_TRUE(key("period", [this] { return find<QWidget>("curtain")->isVisible(); }));
    ASSERT_TRUE(key("period", [this] { return !find<QWidget>("curtain")->isVisible(); }));
    ASSERT_TRUE(key("n", [] { return notes() != nullptr && notes()->isActiveWindow(); }));
    ASSERT_TRUE(key("Next", [this] { return lecture().position() == 1; }));
    ASSERT_TRUE(key("Escape", [this] { return notes() == nullptr && window->isActiveWindow(); }));
    ASSERT_TRUE(key("Escape", [&] { return window->size() == before; }));
}

} // namespace
} // namespace warpglass::gui

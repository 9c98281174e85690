#include "tests/app/gui/harness.h"

#include "app/gui/common/text.h"
#include "app/gui/explore/value_trail.h"
#include "app/gui/theme/theme.h"
#include "app/gui/window/startup.h"
#include "core/run/logging.h"
#include "tests/app/gui/photographs.h"
#include "tests/support/engine.h"

#include <QApplication>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QTimer>

#include <clocale>

namespace warpglass::gui {
namespace {

class QtEnvironment : public testing::Environment {
    void SetUp() override {
        state_.emplace();
        qputenv("XDG_STATE_HOME", state_->path().c_str());
        qputenv("XDG_RUNTIME_DIR", state_->path().c_str());
        qunsetenv("DBUS_SESSION_BUS_ADDRESS");
        qputenv("QT_QPA_PLATFORM",
                qEnvironmentVariable("WARPGLASS_TEST_PLATFORM", "offscreen").toUtf8());
        run::start_logging(false);
        application_.emplace(count_, &name_);
        std::setlocale(LC_NUMERIC, "C");
        apply_theme("light");
    }

    void TearDown() override {
        application_.reset();
        state_.reset();
    }

    int count_ = 1;
    std::string text_ = "test_window";
    char* name_ = text_.data();
    std::optional<TemporaryFolder> state_;
    std::optional<QApplication> application_;
};

[[maybe_unused]] const testing::Environment* const qt_environment =
    testing::AddGlobalTestEnvironment(new QtEnvironment);

// A value's history is worked out on another thread.
bool history_is_ready(const Shell& shell) {
    return shell.findChild<ValueTrail*>()->state() == ValueTrail::State::ready;
}

} // namespace

WindowTest::WindowTest() {
    apply_theme("light");
    qputenv("XDG_DATA_HOME", home.path().c_str());
    qputenv("XDG_CONFIG_HOME", (home.path() / "config").c_str());
}

void WindowTest::make_window() {
    window.reset();
    window = std::make_unique<MainWindow>();
    window->resize(1600, 900);
    window->show();
    window->activateWindow();
}

void WindowTest::start(const QStringList& arguments) {
    make_window();
    const QString engine = qt_text(name_of(test::engine_under_test()));
    open_at_start(*window, parse_arguments(QStringList{"test", "--engine", engine} + arguments));
    if (workbench().waits_for_run()) {
        workbench().run();
    }
    settle();
}

void WindowTest::show(const Recording& recording, const Disclosure& disclosure) {
    const auto shared = std::make_shared<const Recording>(recording);
    if (!window) {
        make_window();
        Document document;
        document.kind = Document::Kind::replay;
        document.program.files = recording.sources;
        workbench().open(document);
        workbench().set_options({.engine = test::engine_under_test()});
    }
    workbench().inspection().show(shared, disclosure);
    settle();
}

bool WindowTest::wait_until(const std::function<bool()>& condition) {
    constexpr int patience_milliseconds = 240'000;
    QEventLoop loop;
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, &loop, [&] {
        if (condition()) {
            loop.quit();
        }
    });
    poll.start(10);
    QTimer deadline; // a single shot would outlive this, and look like a leak in the soak
    QObject::connect(&deadline, &QTimer::timeout, &loop, &QEventLoop::quit);
    deadline.start(patience_milliseconds);
    loop.exec();
    return condition();
}

void WindowTest::settle() {
    ASSERT_TRUE(wait_until([this] { return !workbench().busy(); }));
    for (int turn = 0; turn < 3; ++turn) {
        QCoreApplication::processEvents();
    }
    ASSERT_TRUE(history_is_ready(shell()) ||
                wait_until([this] { return history_is_ready(shell()); }));
}

void WindowTest::photograph(const QString& name) {
    const QString folder = qEnvironmentVariable("WARPGLASS_TEST_SCREENSHOTS");
    if (!folder.isEmpty()) {
        settle();

        photograph_into(folder, name, *window);
    }
}

void WindowTest::click(const QString& button) {
    auto* widget = find<QAbstractButton>(button);
    ASSERT_TRUE(widget->isVisible() && widget->isEnabled()) << button.toStdString();
    QTest::mouseClick(widget, Qt::LeftButton);
}

void WindowTest::photograph_all(const QString& name) {
    if (qEnvironmentVariableIsEmpty("WARPGLASS_TEST_SCREENSHOTS")) {
        return;
    }
    const QSize before = window->size();
    for (const QString theme : {"dark", "light"}) {
        apply_theme(theme);
        for (const QSize size : {QSize(1280, 720), QSize(1920, 1080)}) {
            window->resize(size);
            photograph(QString("%1-%2-%3").arg(name).arg(size.width()).arg(theme));
        }
    }
    window->resize(before);
    settle();
}

QAction* WindowTest::entry(const QString& text) {
    for (QAction* action : window->findChildren<QAction*>()) {
        if (action->text().remove('&') == text) {
            return action;
        }
    }
    throw std::logic_error("no menu has " + text.toStdString());
}

void WindowTest::trigger(const QString& text) {
    ASSERT_TRUE(entry(text)->isEnabled()) << text.toStdString();
    entry(text)->trigger();
}

void WindowTest::press(const QKeySequence& keys) {
    QTest::keySequence(window->windowHandle(), keys);
}

void WindowTest::answer_file_dialog(const QStringList& paths) {
    auto* poll = new QTimer(window.get());
    QObject::connect(poll, &QTimer::timeout, poll, [poll, paths] {
        auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget());
        if (dialog == nullptr) {
            return;
        }
        poll->stop();
        dialog->setOption(QFileDialog::DontConfirmOverwrite);
        dialog->findChild<QLineEdit*>("fileNameEdit")
            ->setText(paths.size() > 1 ? '"' + paths.join("\" \"") + '"' : paths.value(0));
        paths.isEmpty() ? dialog->reject() : static_cast<QDialog*>(dialog)->accept();
    });
    poll->start(5);
}

void WindowTest::type_into(const QString& field, const QString& text) {
    auto* line = find<QLineEdit>(field);
    line->selectAll();
    QTest::keyClicks(line, text);
    QTest::keyClick(line, Qt::Key_Return);
}

void WindowTest::choose(const QString& menu_button, const QString& entry) {
    QMenu* menu = find<QPushButton>(menu_button)->menu();
    emit menu->aboutToShow();
    for (QAction* action : menu->actions()) {
        if (action->text() == entry) {
            action->trigger();
            return;
        }
    }
    FAIL() << "no entry " << entry.toStdString();
}

void WindowTest::retype(const QString& before, const QString& after) {
    ASSERT_TRUE(editor()->findFirst(before, false, true, false, false, true, 0, 0))
        << before.toStdString();
    QTest::keyClicks(editor(), after);
    editor()->cancelList();
}

void WindowTest::click_thread(ThreadId thread) {
    QTest::mouseClick(grid()->viewport(), Qt::LeftButton, {},
                      grid()->box_of(thread).center().toPoint());
}

void WindowTest::click_value(std::uint64_t index) {
    QTest::mouseClick(values()->viewport(), Qt::LeftButton, {},
                      values()->box_of(index).center().toPoint());
}

std::string WindowTest::label(const QString& name) {
    const auto* widget = find<QLabel>(name);
    return widget->isVisible() ? widget->text().toStdString() : "";
}

std::string WindowTest::page(const QString& name) {
    EXPECT_TRUE(history_is_ready(shell()) ||
                wait_until([this] { return history_is_ready(shell()); }));
    return find<QTextBrowser>(name)->toPlainText().simplified().toStdString();
}

std::string WindowTest::tone() {
    return find<QWidget>("verdict")->property("tone").toString().toStdString();
}

std::string WindowTest::legend() {
    return find<QWidget>("legend")->accessibleName().toStdString();
}

std::string WindowTest::annotations() {
    QString all;
    for (int line = 0; line < editor()->lines(); ++line) {
        all += editor()->annotation(line);
    }
    return all.simplified().toStdString();
}

const Recording& WindowTest::recording() {
    const Recording* shown = workbench().inspection().recording();
    if (shown == nullptr) {
        throw std::logic_error("no run is on show: " + label("sentence"));
    }
    return *shown;
}

} // namespace warpglass::gui

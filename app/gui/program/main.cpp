// warpglass-window, which `warpglass` and `warpglass open` start.
#include "app/gui/common/text.h"
#include "app/gui/theme/desktop_look.h"
#include "app/gui/theme/theme.h"
#include "app/gui/window/startup.h"
#include "app/gui/window/translations.h"
#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/run/logging.h"

#include <QApplication>
#include <QScreen>

#include <clocale>
#include <iostream>

namespace {

using namespace warpglass;
using namespace warpglass::gui;

constexpr QSize preferred_size(1600, 900);

// Without a display Qt would abort, where a screenshot needs none and anything else needs a reason.
void choose_platform(bool screenshot) {
    const auto is_set = [](const char* name) { return !qEnvironmentVariableIsEmpty(name); };
    if (screenshot && !is_set("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    if (!is_set("QT_QPA_PLATFORM") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY")) {
        throw Unavailable("there is no display to open the window on; `warpglass run` needs none");
    }
}

// The tarball brings its own Qt, which the system's plugins may not suit.
void use_bundled_plugins() {
    const std::filesystem::path plugins = library_folder() / "qt-plugins";
    if (file_exists(plugins)) {
        QCoreApplication::setLibraryPaths({qt_path(plugins)});
    }
}

// The frame's size is not known yet, so on a small screen the window manager does the fitting.
void fit_to_screen(QWidget& window) {
    constexpr QSize frame_room(20, 60);
    const QSize size = preferred_size.boundedTo(window.screen()->availableSize() - frame_room);
    window.resize(size);
    if (size != preferred_size) {
        window.setWindowState(Qt::WindowMaximized);
    }
}

int run_window(int argc, char** argv) {
    QStringList arguments;
    for (int index = 0; index < argc; ++index) {
        arguments << QString::fromLocal8Bit(argv[index]);
    }
    const StartOptions options = parse_arguments(arguments);
    const bool screenshot = !options.screenshot.isEmpty();
    run::start_logging(options.verbose);
    choose_platform(screenshot);
    use_bundled_plugins();

    int only_the_name = 1;
    const QApplication application(only_the_name, argv);
    // Qt takes the user's locale for C's, and the core reads and writes numbers with a point.
    std::setlocale(LC_NUMERIC, "C");
    QApplication::setApplicationName("Warpglass");
    QApplication::setDesktopFileName("warpglass");
    load_translations(QLocale(), qApp);
    apply_theme(DesktopLook(nullptr).theme_name());
    MainWindow window(screenshot ? Workbench::Saving::off : Workbench::Saving::on);
    if (screenshot) {
        window.resize(preferred_size);
    } else {
        fit_to_screen(window);
        window.restore_look();
    }
    open_at_start(window, options);
    window.show();
    if (screenshot) {
        take_screenshot(window, options.screenshot);
        return 0;
    }
    window.restore_tools();
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv) {
    try {
        return run_window(argc, argv);
    } catch (const InputError& error) {
        std::cerr << "warpglass: " << error.what() << '\n';
        return 2;
    } catch (const Unavailable& error) {
        std::cerr << "warpglass: " << error.what() << '\n';
        return 3;
    } catch (const std::exception& error) {
        std::cerr << "warpglass: this is a fault in Warpglass itself: " << error.what() << '\n';
        return 3;
    }
}

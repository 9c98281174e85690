// From the command line to an open window, or to a picture of one.
#pragma once

#include "app/gui/window/main_window.h"

namespace warpglass::gui {

struct StartOptions {
    QStringList targets; // none for what was open last, or the first lesson
    QString screenshot;
    std::optional<Engine> engine;
    std::optional<std::string> device;
    std::optional<std::string> preset;
    std::vector<lesson::Setting> settings;
    bool solution = false;
    bool verbose = false;
};

// `arguments` begins with the program's name. Throws InputError.
[[nodiscard]] StartOptions parse_arguments(const QStringList& arguments);

// Throws InputError.
void open_at_start(MainWindow& window, const StartOptions& options);

// Waits for the run to end. Throws InputError or Unavailable if it could not be made, after saving
// the picture, which says so too.
void take_screenshot(MainWindow& window, const QString& path);

} // namespace warpglass::gui

// The window is a program of its own, so that the command line works where Qt is missing.
#include "app/cli/commands.h"
#include "app/cli/console.h"
#include "app/cli/options.h"
#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/base/process.h"
#include "core/lesson/library.h"
#include "core/lesson/request.h"

#include <cstdlib>

namespace warpglass::cli {
namespace {

struct OpenOptions {
    Choices choices;
    std::string screenshot;
};

bool is_set(const char* variable) {
    const char* value = std::getenv(variable);
    return value != nullptr && *value != '\0';
}

std::vector<std::string> window_arguments(const OpenOptions& options, bool verbose) {
    const Choices& choices = options.choices;
    std::vector<std::string> arguments{(program_folder() / "warpglass-window").string()};
    arguments.insert(arguments.end(), choices.targets.begin(), choices.targets.end());
    const auto add = [&](const char* flag, const std::string& value) {
        if (!value.empty()) {
            arguments.insert(arguments.end(), {flag, value});
        }
    };
    add("--screenshot", options.screenshot);
    add("--engine", choices.engine);
    add("--device", choices.device);
    add("--preset", choices.preset);
    for (const std::string& setting : choices.settings) {
        add("--set", setting);
    }
    if (choices.solution) {
        arguments.emplace_back("--solution");
    }
    if (verbose) {
        arguments.emplace_back("-v");
    }
    return arguments;
}

// The loader's own message would name one library, and not the mend.
void expect_window(const std::filesystem::path& window) {
    if (!file_exists(window)) {
        throw Unavailable("this copy of Warpglass was built without its window; `warpglass run` "
                          "does not need it");
    }
    const std::string libraries =
        run_process({{window.string()}, {}, {{"LD_TRACE_LOADED_OBJECTS", "1"}}}).output;
    if (libraries.find("not found") != std::string::npos) {
        throw Unavailable(
            "the window needs Qt 6, which is not installed; `warpglass run` does not. To get it: "
            "sudo apt-get install libqscintilla2-qt6-15 libqt6svg6 fonts-inter");
    }
}

std::string first_lesson() {
    const lesson::Library library = lesson::load_library();
    if (const auto chapters = lesson::chapters_of(library); !chapters.empty()) {
        const lesson::Lesson& first = *chapters.front().lessons.front();
        return first.pack + "/" + first.id;
    }
    throw Unavailable("there is no display, and no lesson in " + lesson_folder().string());
}

int run_without_display(Choices choices) {
    if (!choices.targets.empty()) {
        const auto lesson = lesson::find_lesson(lesson::load_library(), choices.targets.front());
        if (lesson && !lesson::origin_of(*lesson).empty()) {
            throw Unavailable("there is no display for the window. Opening a lesson from elsewhere "
                              "runs none of its code: `warpglass run` does.");
        }
        complain("there is no display for the window, so this runs in the terminal.");
        return run_target({.choices = choices});
    }
    complain("there is no display for the window, so here is the first lesson in the terminal.");
    choices.targets = {first_lesson()};
    const int status = run_target({.choices = choices});
    print("\nNext: `warpglass lessons` lists the lessons, and `warpglass run FILE.cu` runs your "
          "own program.\n");
    return status == 1 ? 0 : status; // a lesson is meant to have a bug
}

int open_window(const OpenOptions& options, bool verbose) {
    if (!is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") && !is_set("QT_QPA_PLATFORM")) {
        if (options.screenshot.empty()) {
            return run_without_display(options.choices);
        }
        setenv("QT_QPA_PLATFORM", "offscreen", 1);
    }
    const std::vector<std::string> arguments = window_arguments(options, verbose);
    expect_window(arguments.front());
    hand_over_to(arguments);
}

} // namespace

void add_open_command(const Syntax& root) {
    const Syntax open = root.subcommand("open", "Open the window (the default)");
    auto& options = open.keep<OpenOptions>();
    open.option(
        "TARGET", [&options](const std::string& target) { options.choices.targets = {target}; }, "",
        "A lesson, a .cu file or a recording");
    add_choices(open, options.choices);
    open.option("--screenshot", options.screenshot, "FILE.png",
                "Draw the window to a file and exit");
    open.on_run(
        [&options](const Invocation& given) { return open_window(options, given.verbose); });
}

} // namespace warpglass::cli

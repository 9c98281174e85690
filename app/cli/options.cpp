#include "app/cli/options.h"

#include "core/base/errors.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace warpglass::cli {
namespace {

// One value each time, so that `--set n=1 lesson` leaves the lesson alone.
void add_repeatable(CLI::App& command, const std::string& flag, std::vector<std::string>& values,
                    const std::string& form, const std::string& help) {
    command.add_option(flag, values, help)->type_name(form)->allow_extra_args(false);
}

void add_choices(CLI::App& command, Choices& choices) {
    command.add_option("--engine", choices.engine, "auto takes the GPU if one works")
        ->type_name("ENGINE")
        ->check(CLI::IsMember({"auto", "gpu", "sim"}));
    command.add_option("--device", choices.device, "Whose limits apply, such as h100")
        ->type_name("PROFILE");
    add_repeatable(command, "--set", choices.settings, "NAME=VALUE", "Change a parameter");
    command.add_option("--preset", choices.preset, "Start from one of the lesson's presets")
        ->type_name("NAME");
    command.add_flag("--solution", choices.solution, "Take the lesson's solution");
}

// CLI11 would let a negative seed wrap round, and read 010 as octal.
template <typename Number> std::optional<Number> decimal_number(const std::string& text) {
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && *end == '\0' ? std::optional{number} : std::nullopt;
}

std::uint64_t seed_in(const std::string& text) {
    const auto seed = decimal_number<std::uint64_t>(text);
    if (!seed) {
        throw InputError("--seed takes a whole number from 0 up, not '" + text + "'");
    }
    return *seed;
}

double seconds_in(const std::string& text) {
    const double seconds = decimal_number<double>(text).value_or(0);
    if (!std::isfinite(seconds) || seconds <= 0) {
        throw InputError("--timeout takes a number of seconds above 0, not '" + text + "'");
    }
    return seconds;
}

CLI::App* add_run(CLI::App& app, RunOptions& options) {
    CLI::App& run = *app.add_subcommand("run", "Run a lesson or a program, or replay a recording");
    run.add_option("TARGET", options.choices.targets,
                   "A lesson's id or folder, the source files of one program, or a recording")
        ->type_name("")
        ->required();
    add_choices(run, options.choices);
    run.add_flag("--as-written", options.as_written, "Compile without optimising (nvcc -G)");
    run.add_option_function<std::string>(
           "--seed", [&options](const std::string& text) { options.seed = seed_in(text); },
           "Pick another of the simulator's schedules")
        ->type_name("N");
    run.add_option_function<std::string>(
           "--timeout", [&options](const std::string& text) { options.timeout = seconds_in(text); },
           "Limit each pass over the program")
        ->type_name("SECONDS");
    add_repeatable(run, "-I", options.include_folders, "DIR", "Look for headers here");
    add_repeatable(run, "-D", options.defines, "NAME=VALUE", "Define a macro");
    add_repeatable(run, "--expect", options.expectations, "NAME=FORMULA",
                   "What a buffer should hold: 'out=in[i] * in[i]'");
    run.add_option("--json", options.json, "Write the result as JSON")->type_name("FILE|-");
    run.add_option("--record", options.record, "Save a recording to replay")->type_name("FILE");
    run.footer("Whatever follows -- is passed to the program.");
    return &run;
}

CLI::App* add_open(CLI::App& app, OpenOptions& options) {
    CLI::App& open = *app.add_subcommand("open", "Open the window (the default)");
    open.add_option("TARGET", options.choices.targets, "A lesson, a .cu file or a recording")
        ->type_name("")
        ->expected(0, 1);
    add_choices(open, options.choices);
    open.add_option("--screenshot", options.screenshot, "Draw the window to a file and exit")
        ->type_name("FILE.png");
    return &open;
}

std::vector<std::string> split_off_program_arguments(std::vector<std::string>& arguments) {
    const auto mark = std::ranges::find(arguments, "--");
    std::vector<std::string> rest(mark == arguments.end() ? mark : mark + 1, arguments.end());
    arguments.erase(mark, arguments.end());
    return rest;
}

std::string usage_complaint(const CLI::App& app, const CLI::ParseError& error) {
    const auto given = app.get_subcommands();
    const std::vector<std::string> strays = app.remaining();
    if (!given.empty()) {
        return error.what() + ("\nTry: warpglass " + given.front()->get_name() + " --help");
    }
    if (strays.empty()) {
        return error.what() + std::string("\nTry: warpglass --help");
    }
    return "'" + strays.front() + "' is no command: begin with run, open, lessons or doctor";
}

} // namespace

Invocation parse_arguments(std::vector<std::string> arguments) {
    Invocation invocation;
    RunOptions run;
    OpenOptions open;
    LessonsOptions lessons;
    CLI::App app("Warpglass runs a CUDA program and shows what every thread did.", "warpglass");
    app.get_formatter()->column_width(32);
    app.set_version_flag("--version", "Warpglass " WARPGLASS_VERSION);
    app.require_subcommand(0, 1);
    const CLI::App* run_command = add_run(app, run);
    add_open(app, open);
    CLI::App* lessons_command = app.add_subcommand("lessons", "List the lessons");
    lessons_command->add_option("--json", lessons.json, "Write the list as JSON")
        ->type_name("FILE|-");
    const CLI::App* doctor_command =
        app.add_subcommand("doctor", "Report the toolkit, driver and devices, and what to mend");
    std::vector<CLI::App*> commands = app.get_subcommands([](const CLI::App*) { return true; });
    commands.push_back(&app);
    for (CLI::App* command : commands) {
        command->add_flag_callback(
            "-v,--verbose", [&] { invocation.verbose = true; }, "Show the log");
    }

    run.arguments = split_off_program_arguments(arguments);
    std::ranges::reverse(arguments); // as CLI11 takes them
    try {
        app.parse(arguments);
    } catch (const CLI::CallForHelp&) {
        return {PrintText{app.help()}};
    } catch (const CLI::CallForVersion& version) {
        return {PrintText{std::string(version.what()) + "\n"}};
    } catch (const CLI::ParseError& error) {
        throw InputError(usage_complaint(app, error));
    }
    if (run_command->parsed()) {
        invocation.command = run;
    } else if (!run.arguments.empty()) {
        throw InputError("only `warpglass run` passes arguments after -- to a program");
    } else if (lessons_command->parsed()) {
        invocation.command = lessons;
    } else if (doctor_command->parsed()) {
        invocation.command = DoctorOptions{};
    } else {
        invocation.command = open;
    }
    return invocation;
}

} // namespace warpglass::cli

#include "app/cli/target.h"

#include "app/cli/console.h"
#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/check/check.h"
#include "core/lesson/library.h"
#include "core/lesson/request.h"
#include "core/progress/lessons.h"
#include "core/recording/file.h"
#include "core/source/parameters.h"

#include <fmt/core.h>

#include <algorithm>

namespace warpglass::cli {
namespace fs = std::filesystem;
namespace {

// A formula is computed in doubles, and a kernel usually in floats.
constexpr double formula_tolerance = 1e-5;

lesson::Setting split_at_equals(const std::string& text, std::string_view usage) {
    const std::size_t equals = text.find('=');
    const std::size_t name_end = text.find_first_of(" =");
    if (equals == std::string::npos || name_end == 0) {
        throw InputError(fmt::format("'{}' does not fit {}", text, usage));
    }
    return {text.substr(0, name_end), text.substr(equals + 1)};
}

void set_parameters(std::vector<SourceFile>& files, const Choices& choices) {
    for (const std::string& text : choices.settings) {
        const lesson::Setting setting = split_at_equals(text, "--set NAME=VALUE");
        source::set_parameter(files, setting.name, setting.value);
    }
}

// A typed formula replaces what the lesson expects of that buffer.
void add_expectations(std::vector<expect::Expected>& expected, const RunOptions& options) {
    for (const std::string& text : options.expectations) {
        const lesson::Setting parts = split_at_equals(text, "--expect NAME=FORMULA");
        const expect::Formula formula{parts.value};
        expect::check_formula(formula);
        std::erase_if(expected, [&](const auto& other) { return other.name == parts.name; });
        expected.push_back({parts.name, formula, formula_tolerance});
    }
}

Recording replay(const RunOptions& options) {
    const Choices& choices = options.choices;
    if (!choices.settings.empty() || !choices.preset.empty() || !choices.device.empty() ||
        choices.solution || options.as_written || options.seed != 0 || !options.defines.empty() ||
        !options.expectations.empty() || !options.arguments.empty()) {
        throw InputError(choices.targets.front() +
                         " is a recording: it is replayed as it was, and no option can change it");
    }
    return load_recording(choices.targets.front());
}

std::vector<SourceFile> learners_files(const lesson::Lesson& lesson, const RunOptions& options) {
    const std::vector<std::string>& targets = options.choices.targets;
    if (targets.size() + (options.saved ? 1 : 0) + (options.choices.solution ? 1 : 0) > 2) {
        throw InputError("a lesson runs with one file of yours, or --saved, or --solution");
    }
    if (targets.size() == 2) {
        return files_from(lesson, targets[1]);
    }
    return options.saved ? saved_files(lesson) : lesson.start.files;
}

run::Request lesson_request(const lesson::Lesson& lesson, const RunOptions& options,
                            const std::stop_token& stop) {
    const Choices& choices = options.choices;
    for (const std::string& warning : lesson.warnings) {
        complain(warning);
    }
    const lesson::Preset preset =
        choices.preset.empty() ? lesson::Preset{} : lesson::preset_named(lesson, choices.preset);
    std::vector<SourceFile> files = learners_files(lesson, options);
    lesson::apply_settings(files, preset.settings);
    set_parameters(files, choices);
    if (choices.solution) {
        files = lesson::solution_files(lesson, lesson::settings_in(lesson, files));
    }
    run::Request request = lesson::make_request(lesson, std::move(files), stop);
    request.device = preset.device;
    request.build = preset.build;
    request.engine = preset.engine;
    return request;
}

run::Request program_request(const RunOptions& options) {
    const Choices& choices = options.choices;
    if (choices.solution || options.saved || !choices.preset.empty()) {
        throw InputError("--solution, --saved and --preset are for lessons, not for source files");
    }
    run::Request request;
    request.program =
        source::load_program({choices.targets.begin(), choices.targets.end()},
                             {options.include_folders.begin(), options.include_folders.end()});
    request.title = request.program.files.front().name;
    set_parameters(request.program.files, choices);
    return request;
}

// None if the targets are source files.
std::optional<lesson::Lesson> lesson_among(const std::vector<std::string>& targets) {
    std::error_code ignored;
    const std::string& first = targets.front();
    if (file_exists(first) && source::is_translation_unit({first, ""})) {
        return std::nullopt;
    }
    const lesson::Library library = lesson::load_library();
    auto lesson = lesson::find_lesson(library, first);
    if (!lesson && fs::is_directory(first, ignored)) {
        throw InputError(first + " is a folder with no lesson.toml: name a lesson or source files");
    }
    if (!lesson && !file_exists(first)) {
        for (const std::string& problem : library.problems) {
            complain(problem);
        }
        throw InputError(
            fmt::format("there is no file or lesson '{}' (see `warpglass lessons`)", first));
    }
    return lesson;
}

// The program runs in its own folder, where a path from ours would lead nowhere.
std::string as_seen_from(const fs::path& folder, const std::string& argument) {
    std::error_code ignored;
    const bool lost = fs::is_regular_file(argument, ignored) &&
                      !fs::equivalent(argument, folder / argument, ignored);
    return lost ? fs::absolute(argument).string() : argument;
}

void apply_options(run::Request& request, const RunOptions& options) {
    const Choices& choices = options.choices;
    if (const auto engine = engine_named(choices.engine)) {
        request.engine = engine;
    }
    if (!choices.device.empty()) {
        request.device = choices.device;
    }
    if (options.as_written) {
        request.build = BuildKind::as_written;
    }
    if (options.timeout) {
        request.limits.time = std::chrono::duration<double>(*options.timeout);
    }
    request.seed = options.seed;
    request.try_edits = request.try_schedules = true;
    request.program.defines = options.defines;
    for (const std::string& argument : options.arguments) {
        request.program.arguments.push_back(as_seen_from(request.program.folder, argument));
    }
    for (const std::string& path : options.readable) {
        request.readable.push_back(fs::absolute(path));
    }
    add_expectations(request.expected, options);
}

} // namespace

std::variant<run::Request, Recording> resolve_target(const RunOptions& options,
                                                     const std::stop_token& stop) {
    const std::vector<std::string>& targets = options.choices.targets;
    std::error_code ignored;
    if (targets.size() == 1 && fs::is_regular_file(targets.front(), ignored) &&
        is_recording(targets.front())) {
        return replay(options);
    }
    const auto lesson = lesson_among(targets);
    if (lesson && !options.include_folders.empty()) {
        throw InputError("-I is for source files: a lesson's headers are in its folder");
    }
    run::Request request =
        lesson ? lesson_request(*lesson, options, stop) : program_request(options);
    apply_options(request, options);
    return request;
}

lesson::Lesson lesson_named(const std::string& target) {
    std::optional<lesson::Lesson> lesson = lesson_among({target});
    if (!lesson) {
        throw InputError(target + " is no lesson: name the lesson first, and then your file");
    }
    return std::move(*lesson);
}

std::vector<SourceFile> saved_files(const lesson::Lesson& lesson) {
    progress::Store store(data_folder());
    progress::follow_moved_lessons(store, lesson::load_library());
    return progress::learner_files(store, lesson);
}

std::vector<SourceFile> files_from(const lesson::Lesson& lesson, const std::string& file) {
    const std::vector<SourceFile> own = source::load_program({file}).files;
    std::vector<SourceFile> files = check::files_with(lesson, own.front());
    for (const SourceFile& header : own) {
        if (std::ranges::count(files, header.name, &SourceFile::name) == 0) {
            files.push_back(header);
        }
    }
    return files;
}

} // namespace warpglass::cli

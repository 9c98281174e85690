#include "core/scenes/running.h"

#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/confine/consent.h"
#include "core/explain/language.h"
#include "core/lesson/request.h"
#include "core/recording/file.h"
#include "core/scenes/belongings.h"
#include "core/source/parameters.h"

#include <set>

namespace warpglass::scenes {
namespace {

run::Request request_for(const Class& lecture, const Run& run, const lesson::Library& library,
                         const std::stop_token& stop) {
    const std::optional<lesson::Lesson> lesson = lesson_of(run, library);
    run::Request request;
    if (lesson) {
        request = lesson::make_request(*lesson, files_of(run, &*lesson), stop);
    } else {
        request.program.files = files_of(run, nullptr);
        request.title = run.files.front().name;
        request.expected = expected_of(lecture, run);
    }
    if (std::string origin = confine::origin_of(lecture.folder); !origin.empty()) {
        request.origin = std::move(origin);
    }
    request.device = run.device;
    request.build = run.build;
    request.seed = run.seed;
    // A replay cannot fetch them later, and only this build has the lines and variables.
    request.focus.steps = run.build == BuildKind::as_written;
    request.writes_files = false;
    request.try_edits = request.try_schedules = true;
    return request;
}

// What a lecturer who goes live is likely to run next.
std::vector<Run> lesson_runs(const Class& lecture, const lesson::Library& library) {
    std::set<std::string> names;
    std::vector<Run> runs;
    for (const Run& run : lecture.runs) {
        if (run.lesson.empty() || !names.insert(run.lesson).second) {
            continue;
        }
        if (const std::optional<lesson::Lesson> found = lesson::find_lesson(library, run.lesson)) {
            runs.push_back({.id = run.lesson, .lesson = run.lesson, .settings = run.settings});
            if (found->solution) {
                runs.push_back(runs.back());
                runs.back().solution = true;
            }
        }
    }
    return runs;
}

bool prints_line(const Recording& recording, const std::string& line) {
    return ('\n' + recording.standard_output + '\n').find('\n' + line + '\n') != std::string::npos;
}

// A scene may well show a crash or a compile error, but hardly a run that was cut off.
void keep_recording(const Class& lecture, const Run& run, const Recording& recording) {
    if (recording.status == Status::limit || recording.status == Status::unsupported) {
        throw InputError(
            explain::phrase("class-unfinished", {{"detail", recording.status_detail}}));
    }
    save_recording(recording, lecture.recording_path(run));
    if (!run.prints.empty() && !prints_line(recording, run.prints)) {
        throw InputError(explain::phrase("class-prints-otherwise", {{"line", run.prints}}));
    }
}

// Better to hear of a damaged file now than in front of the class.
void check_recording(const Class& lecture, const Run& run) {
    if (file_exists(lecture.recording_path(run))) {
        (void)load_recording(lecture.recording_path(run));
    }
}

} // namespace

std::optional<lesson::Lesson> lesson_of(const Run& run, const lesson::Library& library) {
    if (run.lesson.empty()) {
        return std::nullopt;
    }
    std::optional<lesson::Lesson> found = lesson::find_lesson(library, run.lesson);
    if (!found) {
        throw InputError(explain::phrase("class-lacks-lesson", {{"lesson", run.lesson}}));
    }
    return found;
}

std::vector<SourceFile> files_of(const Run& run, const lesson::Lesson* lesson) {
    std::vector<SourceFile> files = run.files;
    if (files.empty() && lesson != nullptr) {
        files = run.solution ? lesson::solution_files(*lesson, {}) : lesson->start.files;
    }
    std::vector<lesson::Setting> settings;
    for (const auto& [name, value] : run.settings) {
        if (run.solution) {
            settings.push_back({name, value}); // a solution may have done away with one
        } else {
            source::set_parameter(files, name, value);
        }
    }
    lesson::apply_settings(files, settings);
    return files;
}

std::vector<std::string> rehearse(const Class& lecture, const lesson::Library& library,
                                  const Rehearsal& rehearsal, const std::stop_token& stop) {
    const bool preparing = rehearsal.aim == Rehearsal::Aim::prepare;
    std::vector<Run> runs = preparing ? lesson_runs(lecture, library) : std::vector<Run>{};
    runs.insert(runs.begin(), lecture.runs.begin(), lecture.runs.end());
    run::Runner runner;
    std::vector<std::string> problems;
    for (std::size_t done = 0; done < runs.size() && !stop.stop_requested(); ++done) {
        const Run& run = runs[done];
        if (rehearsal.before_each) {
            rehearsal.before_each(run.id, done, runs.size());
        }
        try {
            const std::unique_ptr<TemporaryFolder> inputs = copy_of_inputs(lecture, run);
            run::Request request = request_for(lecture, run, library, stop);
            if (inputs) {
                request.program.folder = inputs->path();
            }
            request.engine = rehearsal.engine;
            const Recording recording = runner.run(request, stop);
            if (stop.stop_requested()) {
                break;
            }
            if (rehearsal.after_each) {
                rehearsal.after_each(run.id, recording);
            }
            if (preparing) {
                check_recording(lecture, run);
            } else {
                keep_recording(lecture, run, recording);
            }
        } catch (const InputError& error) {
            problems.push_back(run.id + ": " + error.what());
        }
    }
    return problems;
}

} // namespace warpglass::scenes

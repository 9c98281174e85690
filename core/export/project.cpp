#include "core/export/project.h"

#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/compile/build.h"
#include "core/export/template.h"
#include "core/lesson/links.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::exporting {
namespace fs = std::filesystem;
namespace {

// `[thread 5](warpglass:thread/5)` becomes `thread 5`: outside the window it would lead nowhere.
std::string without_view_links(std::string markdown) {
    const std::string mark = "](" + std::string(lesson::link::scheme);
    for (auto at = markdown.find(mark); at != std::string::npos; at = markdown.find(mark, at)) {
        const std::size_t end = markdown.find(')', at);
        std::size_t open = at;
        for (int depth = 1; depth > 0 && open > 0;) {
            --open;
            depth += markdown[open] == ']' ? 1 : (markdown[open] == '[' ? -1 : 0);
        }
        if (end == std::string::npos || markdown[open] != '[') {
            at += mark.size();
        } else {
            markdown.erase(at, end + 1 - at).erase(open, 1);
            --at;
        }
    }
    return markdown;
}

// Git hosts and most viewers show this closed.
std::string folded(std::string_view summary, std::string_view markdown) {
    return fmt::format("<details><summary>{}</summary>\n\n{}\n\n</details>\n\n", summary, markdown);
}

std::string step_text(const lesson::Step& step) {
    std::string text = fmt::format("## {}\n\n{}\n\n", step.title, step.markdown);
    if (const std::optional<lesson::Question>& question = step.question) {
        text += fmt::format("**Predict.** {}\n\n- {}\n\n", question->text,
                            fmt::join(question->choices, "\n- "));
        text +=
            folded("Answer", question->choices[question->answer] + "\n\n" + question->explanation);
    }
    for (std::size_t hint = 0; hint < step.hints.size(); ++hint) {
        text += folded(fmt::format("Hint {}", hint + 1), step.hints[hint]);
    }
    return step.gives_away ? folded("This step gives the answer away", text) : text;
}

// In a Makefile, any other character could split a name or be run.
bool suits_make(const std::string& name) {
    return !name.starts_with('-') &&
           name.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                  "0123456789_-./") == std::string::npos;
}

// A header that lessons share is named "../common.h", so the program must lie that much deeper.
fs::path source_folder_for(const std::vector<SourceFile>& files) {
    std::ptrdiff_t depth = 0;
    for (const SourceFile& file : files) {
        const fs::path name = fs::path(file.name).lexically_normal();
        depth = std::max(depth, std::count(name.begin(), name.end(), fs::path("..")));
    }
    fs::path folder;
    for (; depth > 0; --depth) {
        folder /= "src";
    }
    return folder;
}

std::string makefile_for(const std::vector<SourceFile>& files, const fs::path& source_folder) {
    const std::vector<SourceFile> units = source::files_to_compile(files);
    std::vector<std::string> sources;
    std::vector<std::string> headers;
    for (const SourceFile& file : files) {
        const std::string name = (source_folder / file.name).lexically_normal().string();
        const bool compiled = std::ranges::find(units, file) != units.end();
        if (suits_make(name)) {
            (compiled ? sources : headers).push_back(name);
        } else if (compiled) {
            throw InputError("a Makefile cannot name '" + name + "': give it a plainer name");
        }
    }
    return fill_template(
        "project/Makefile",
        {{"sources", fmt::format("{}", fmt::join(sources, " "))},
         {"headers", fmt::format("{}", fmt::join(headers, " "))},
         {"flags", source::launches_from_device(files) ? " -rdc=true" : ""},
         {"libraries", fmt::format("{}", fmt::join(compile::library_options({files}), " "))}});
}

std::string readme_for(const lesson::Lesson& lesson) {
    std::string steps;
    for (const lesson::Step& step : lesson.steps) {
        steps += step_text(step);
    }
    return fill_template("project/README.md", {{"title", lesson.title},
                                               {"summary", lesson.summary},
                                               {"steps", without_view_links(steps)}});
}

} // namespace

void write_project(const lesson::Lesson& lesson, const std::vector<SourceFile>& files,
                   const fs::path& folder) {
    const fs::path source_folder = source_folder_for(files);
    std::vector<std::pair<fs::path, std::string>> project{
        {folder / "Makefile", makefile_for(files, source_folder)},
        {folder / "README.md", readme_for(lesson)}};
    for (const SourceFile& file : files) {
        project.emplace_back(
            folder / (source_folder / fs::path(file.name).relative_path()).lexically_normal(),
            file.text);
    }
    for (const auto& [path, text] : project) {
        if (file_exists(path) && read_text_file(path) != text) {
            throw InputError(path.string() +
                             " is already there, and differs: choose another folder");
        }
    }
    for (const auto& [path, text] : project) {
        write_file(path, text);
    }
}

} // namespace warpglass::exporting

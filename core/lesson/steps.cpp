#include "core/lesson/steps.h"

#include "core/base/errors.h"
#include "core/base/files.h"

#include <fmt/core.h>

#include <sstream>

namespace warpglass::lesson {
namespace {

std::string trimmed(std::string_view text, std::string_view blanks = " \t\n") {
    text = text.substr(0, text.find_last_not_of(blanks) + 1);
    return std::string(text.substr(std::min(text.find_first_not_of(blanks), text.size())));
}

// `## Title {gives-away finding=race}`
Step step_headed(std::string_view heading, const std::string& place,
                 std::vector<std::string>& warnings) {
    Step step;
    const std::size_t brace = heading.ends_with('}') ? heading.rfind('{') : std::string_view::npos;
    step.title = trimmed(heading.substr(0, brace));
    if (brace == std::string_view::npos) {
        return step;
    }
    constexpr std::string_view finding_mark = "finding=";
    std::istringstream marks(trimmed(heading.substr(brace), "{}"));
    for (std::string mark; marks >> mark;) {
        if (mark == "gives-away") {
            step.gives_away = true;
        } else if (mark.starts_with(finding_mark)) {
            const std::string kind = mark.substr(finding_mark.size());
            step.finding = finding_kind_named(kind);
            if (!step.finding) {
                throw InputError(fmt::format("{}: '{}' is no kind of finding", place, kind));
            }
        } else {
            warnings.push_back(fmt::format("{}: unknown mark '{}'", place, mark));
        }
    }
    return step;
}

bool is_hint_heading(const std::string& line) {
    return line == "### Hint" || line.starts_with("### Hint ");
}

} // namespace

std::vector<Step> read_steps(const std::filesystem::path& path, const std::string& first_title,
                             std::vector<std::string>& warnings) {
    std::vector<Step> steps{{.title = first_title}};
    std::istringstream lines(read_text_file(path));
    std::string fence; // that of the open code block, whose lines are no headings
    int number = 0;
    for (std::string line; std::getline(lines, line);) {
        ++number;
        const std::string bare = trimmed(line);
        Step& step = steps.back();
        if (fence.empty() && bare.starts_with("## ")) {
            const std::string place = fmt::format("{}:{}", path.string(), number);
            steps.push_back(step_headed(std::string_view(bare).substr(3), place, warnings));
        } else if (fence.empty() && is_hint_heading(bare)) {
            step.hints.emplace_back();
        } else if (number > 1 || !bare.starts_with("# ")) { // the manifest has the title
            (step.hints.empty() ? step.markdown : step.hints.back()).append(line).append("\n");
        }
        if (!fence.empty() && bare.starts_with(fence)) {
            fence.clear();
        } else if (fence.empty() && (bare.starts_with("```") || bare.starts_with("~~~"))) {
            fence = bare.substr(0, bare.find_first_not_of(bare.front()));
        }
    }
    for (Step& step : steps) {
        step.markdown = trimmed(step.markdown, "\n");
        for (std::string& hint : step.hints) {
            hint = trimmed(hint, "\n");
        }
    }
    if (trimmed(steps.front().markdown).empty() && steps.front().hints.empty()) {
        steps.erase(steps.begin());
    }
    if (steps.empty()) {
        throw InputError(path.string() +
                         ":1: there is no text: begin a step with ## and its title");
    }
    return steps;
}

} // namespace warpglass::lesson

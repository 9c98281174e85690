#include "app/cli/report/source_rows.h"

#include <fmt/core.h>

#include <span>

namespace warpglass::report {
namespace {

using Lines = std::span<const std::string_view>;

std::string numbered_row(std::size_t number, std::string_view mark, Style style,
                         std::string_view code, const Terminal& terminal) {
    const std::string margin = fmt::format("{:>6} {} ", number, mark);
    return terminal.styled(margin, style) + shortened(code, terminal.width - width_of(margin)) +
           "\n";
}

// The fewest lines to skip in each for their next lines to be equal.
std::pair<std::size_t, std::size_t> next_agreement(Lines before, Lines after) {
    for (std::size_t total = 0; total < before.size() + after.size(); ++total) {
        for (std::size_t removed = 0; removed <= total && removed < before.size(); ++removed) {
            const std::size_t added = total - removed;
            if (added < after.size() && before[removed] == after[added]) {
                return {removed, added};
            }
        }
    }
    return {before.size(), after.size()};
}

// Edits are small, so it is enough to step along both until they agree again.
std::string difference(Lines before, Lines after, const Terminal& terminal) {
    std::string text;
    for (std::size_t old_at = 0, new_at = 0; old_at < before.size() || new_at < after.size();
         ++old_at, ++new_at) {
        const auto [removed, added] = next_agreement(before.subspan(old_at), after.subspan(new_at));
        for (const std::size_t end = old_at + removed; old_at < end; ++old_at) {
            text += numbered_row(old_at + 1, "-", Style::bad, before[old_at], terminal);
        }
        for (const std::size_t end = new_at + added; new_at < end; ++new_at) {
            text += numbered_row(new_at + 1, "+", Style::good, after[new_at], terminal);
        }
    }
    return text;
}

} // namespace

std::string source_row(const std::vector<SourceFile>& files, SourceLine line,
                       const Terminal& terminal) {
    return line.known()
               ? numbered_row(line.line, "│", Style::faint, line_text(files, line), terminal)
               : "";
}

std::string edit_rows(const std::vector<SourceFile>& files, const std::vector<TextEdit>& edits,
                      const Terminal& terminal) {
    std::vector<SourceFile> edited = files;
    apply_edits(edited, edits);
    std::string text;
    for (std::size_t file = 0; file < files.size(); ++file) {
        text += difference(split(files[file].text, '\n'), split(edited[file].text, '\n'), terminal);
    }
    return text;
}

} // namespace warpglass::report

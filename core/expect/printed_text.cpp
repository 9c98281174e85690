#include "core/expect/printed_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <optional>

namespace warpglass::expect {
namespace {

constexpr std::string_view blanks = " \t\r\n";

std::vector<std::string> lines_of(std::string_view text) {
    text = text.substr(0, text.find_last_not_of(blanks) + 1);
    std::vector<std::string> lines;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        lines.emplace_back(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return lines;
}

// A number, a run of letters and digits, or one other character.
struct Word {
    std::string_view text;
    std::optional<double> number;

    [[nodiscard]] bool is_fractional() const {
        return text.find_first_of(".eE") != std::string_view::npos;
    }
};

Word take_word(std::string_view& line) {
    line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
    const auto is_letter = [](unsigned char c) { return std::isalnum(c) != 0; };
    const char* end = std::ranges::find_if_not(line, is_letter);
    Word word;
    double number = 0;
    const auto parsed = std::from_chars(line.begin(), line.end(), number);
    if (parsed.ec == std::errc{} && std::isfinite(number)) {
        word.number = number;
        end = parsed.ptr;
    }
    word.text = line.substr(0, std::max<std::size_t>(end - line.begin(), 1));
    line.remove_prefix(word.text.size());
    return word;
}

bool lines_match(std::string_view actual, std::string_view expected, double tolerance) {
    while (!actual.empty() || !expected.empty()) {
        const Word got = take_word(actual);
        const Word wanted = take_word(expected);
        const bool close = got.number && wanted.number &&
                           (got.is_fractional() || wanted.is_fractional()) &&
                           is_close(*got.number, *wanted.number, tolerance);
        if (got.text != wanted.text && !close) {
            return false;
        }
    }
    return true;
}

} // namespace

bool is_close(double actual, double expected, double tolerance) {
    if (!std::isfinite(actual) || !std::isfinite(expected)) {
        return actual == expected || (std::isnan(actual) && std::isnan(expected));
    }
    return std::abs(actual - expected) <= tolerance * (expected == 0 ? 1 : std::abs(expected));
}

void compare_text(std::string_view actual, std::string_view expected, double tolerance,
                  Output& output) {
    output.is_text = true;
    output.actual_lines = lines_of(actual);
    output.expected_lines = lines_of(expected);
    const std::size_t printed = output.actual_lines.size();
    const std::size_t wanted = output.expected_lines.size();
    output.count = std::max(printed, wanted);
    for (std::size_t line = 0; line < output.count; ++line) {
        if (line >= std::min(printed, wanted) ||
            !lines_match(output.actual_lines[line], output.expected_lines[line], tolerance)) {
            output.wrong_indices.push_back(line);
        }
    }
    if (printed != wanted) {
        output.remark = fmt::format("The program printed {} line{}, not {}.", printed,
                                    printed == 1 ? "" : "s", wanted);
    }
}

} // namespace warpglass::expect

#include "app/cli/report/terminal.h"

#include "core/base/files.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

namespace warpglass::report {
namespace {

bool continues_character(char byte) {
    return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U;
}

// Of one valid UTF-8 character.
char32_t code_point_of(std::string_view character) {
    const auto first = static_cast<unsigned char>(character.front());
    char32_t point = character.size() == 1 ? first : first & (0x7fU >> character.size());
    for (const char byte : character.substr(1)) {
        point = point << 6U | (static_cast<unsigned char>(byte) & 0x3fU);
    }
    return point;
}

bool steers_terminal(char32_t point) {
    const bool control = point < 0x20 || (point >= 0x7f && point < 0xa0);
    const bool reorders =
        (point >= 0x202a && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
    return (control && point != '\n' && point != '\t') || reorders;
}

std::vector<std::string> wrapped(std::string_view text, std::size_t width) {
    std::vector<std::string> lines;
    for (const std::string_view line : split(text, '\n')) {
        lines.emplace_back();
        bool fresh = true;
        for (const std::string_view word : split(line, ' ')) {
            if (!fresh && width_of(lines.back()) + 1 + width_of(word) > width) {
                lines.emplace_back();
                fresh = true;
            }
            lines.back().append(fresh ? "" : " ").append(word);
            fresh = false;
        }
    }
    return lines;
}

std::size_t widest(const Panel& panel) {
    std::size_t width = 0;
    for (const std::string& line : panel) {
        width = std::max(width, width_of(line));
    }
    return width;
}

} // namespace

std::string Terminal::styled(std::string_view text, Style style) const {
    static constexpr std::array<std::string_view, 7> codes{"",     "1",    "2", "1;32",
                                                           "1;31", "1;33", "36"};
    if (!colour || style == Style::plain) {
        return harmless(text);
    }
    return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(style)),
                       harmless(text));
}

std::string Terminal::paragraph(std::string_view text, std::size_t indent, Style style) const {
    return text.empty() ? "" : labelled(std::string(indent, ' '), text, style);
}

std::string Terminal::labelled(const std::string& label, std::string_view text, Style style) const {
    constexpr std::size_t narrowest = 20;
    const std::size_t indent = width_of(label);
    std::string result;
    for (const std::string& line : wrapped(text, std::max(width, indent + narrowest) - indent)) {
        result += result.empty() ? label : std::string(indent, ' ');
        result += styled(line, style) + "\n";
    }
    return result.empty() ? label + "\n" : result;
}

std::string Terminal::side_by_side(const Panel& left, const Panel& right) const {
    const std::size_t column = widest(left) + 4;
    std::string text;
    if (left.empty() || right.empty() || column + widest(right) > width) {
        for (const Panel* panel : {&left, &right}) {
            text += text.empty() || panel->empty() ? "" : "\n";
            for (const std::string& line : *panel) {
                text += line + "\n";
            }
        }
        return text;
    }
    for (std::size_t row = 0; row < std::max(left.size(), right.size()); ++row) {
        const std::string start = row < left.size() ? left[row] : "";
        const bool alone = row >= right.size() || right[row].empty();
        text += (alone ? start : padded(start, column) + right[row]) + "\n";
    }
    return text;
}

std::string harmless(std::string_view text) {
    const std::string valid = valid_utf8(text);
    std::string result;
    for (std::size_t at = 0; at < valid.size();) {
        std::size_t end = at + 1;
        while (end < valid.size() && continues_character(valid[end])) {
            ++end;
        }
        const std::string_view character = std::string_view(valid).substr(at, end - at);
        const auto point = static_cast<std::uint32_t>(code_point_of(character));
        if (!steers_terminal(point)) {
            result += character;
        } else if (point < 0x80) {
            result += fmt::format("\\x{:02x}", point);
        } else {
            result += fmt::format("\\u{:04x}", point);
        }
        at = end;
    }
    return result;
}

std::size_t width_of(std::string_view styled_text) {
    std::size_t width = 0;
    bool in_style = false;
    for (const char byte : styled_text) {
        in_style = in_style || byte == '\x1b';
        width += in_style || continues_character(byte) ? 0 : 1;
        in_style = in_style && byte != 'm';
    }
    return width;
}

std::string padded(std::string styled_text, std::size_t width) {
    styled_text.append(width - std::min(width, width_of(styled_text)), ' ');
    return styled_text;
}

std::string shortened(std::string_view text, std::size_t width) {
    constexpr std::size_t widest_character = 4;
    std::string line = harmless(text.substr(0, (width + 1) * widest_character));
    std::ranges::replace_if(
        line, [](char c) { return c == '\n' || c == '\t'; }, ' ');
    if (width_of(line) <= width) {
        return line;
    }
    std::size_t end = 0;
    for (std::size_t kept = 0; kept + 1 < width; ++kept) {
        do {
            ++end;
        } while (continues_character(line[end]));
    }
    return line.substr(0, end) + "…";
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find(separator), text.size());
        parts.push_back(text.substr(0, end));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return parts;
}

std::vector<std::uint64_t> rows_to_show(std::uint64_t count, std::uint64_t focus,
                                        std::size_t most) {
    std::set<std::uint64_t> rows;
    for (const std::uint64_t row : {std::uint64_t{0}, focus - 1, focus, focus + 1, count - 1}) {
        if (row < count) { // which those that wrapped round are not
            rows.insert(row);
        }
    }
    for (std::uint64_t row = 1; row < count && rows.size() < most; ++row) {
        rows.insert(row);
    }
    return {rows.begin(), rows.end()};
}

} // namespace warpglass::report

// Text for a terminal. Whatever passes through a Terminal is made harmless first, since names,
// source lines and printed text are the user's, and may hold escape sequences.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass::report {

enum class Style : std::uint8_t { plain, strong, faint, good, bad, caution, accent };

// Lines that are styled already, without their line ends.
using Panel = std::vector<std::string>;

struct Terminal {
    bool colour = false;
    std::size_t width = 100;

    [[nodiscard]] std::string styled(std::string_view text, Style style = Style::plain) const;
    // Wrapped to the width, with a line end; nothing for no text.
    [[nodiscard]] std::string paragraph(std::string_view text, std::size_t indent = 0,
                                        Style style = Style::plain) const;
    // A paragraph that hangs from a label, which is styled already.
    [[nodiscard]] std::string labelled(const std::string& label, std::string_view text,
                                       Style style = Style::plain) const;
    // One above the other if they do not fit.
    [[nodiscard]] std::string side_by_side(const Panel& left, const Panel& right) const;
};

// Valid UTF-8 in which control characters, but for line ends and tabs, are spelled out.
[[nodiscard]] std::string harmless(std::string_view text);

// These count characters, and step over styles.
[[nodiscard]] std::size_t width_of(std::string_view styled_text);
[[nodiscard]] std::string padded(std::string styled_text, std::size_t width);

// Plain text on one line, ending in "…" if it had to be cut.
[[nodiscard]] std::string shortened(std::string_view text, std::size_t width);

[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

// Which of `count` rows to show if there is room for `most`: the first, the last, and those around
// `focus`. They ascend.
[[nodiscard]] std::vector<std::uint64_t> rows_to_show(std::uint64_t count, std::uint64_t focus,
                                                      std::size_t most);

} // namespace warpglass::report

// Between the core's strings and Qt's. Whatever a program or a lesson wrote is escaped here before
// it reaches rich text.
#pragma once

#include <QColor>
#include <QString>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace warpglass::gui {

[[nodiscard]] QString qt_text(std::string_view utf8);
// An error or a label of the core's, in the user's language.
[[nodiscard]] QString message_text(const std::string& english);
[[nodiscard]] QString qt_path(const std::filesystem::path& path);
[[nodiscard]] std::filesystem::path std_path(const QString& path);

// "63488", but "268,435,456".
[[nodiscard]] QString count_text(std::uint64_t count);
// With a point in the place of the user's decimal comma, if their locale has one.
[[nodiscard]] QString typed_number(const QString& text);

// Plain text in which `code` stands between backticks: without them, and as HTML.
[[nodiscard]] QString prose_text(std::string_view text);
[[nodiscard]] QString prose_html(std::string_view text);

[[nodiscard]] QString code_html(const QString& text);
[[nodiscard]] QString colored_html(const QString& html, const QColor& color);
[[nodiscard]] QString link_html(const QString& target, const QString& html);

// Tool tips guess whether their text is HTML: this shows plain text as it is.
[[nodiscard]] QString plain_tip(const QString& text);
// Buttons, menus and tabs take `&` for a mnemonic: this shows it as it is.
[[nodiscard]] QString plain_caption(QString text);

// The value of an enumeration whose names are listed in its order.
template <typename Choice>
[[nodiscard]] std::optional<Choice> choice_named(std::span<const char* const> names,
                                                 const QString& name) {
    const auto found = std::find(names.begin(), names.end(), name);
    return found == names.end() ? std::nullopt
                                : std::optional(static_cast<Choice>(found - names.begin()));
}

} // namespace warpglass::gui

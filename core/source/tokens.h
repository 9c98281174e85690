// C++ and CUDA source as tokens, with no preprocessing. It never fails: a learner's text is often
// half typed, so an unclosed string ends with its line and an unclosed comment with the file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace warpglass::source {

enum class TokenKind : std::uint8_t {
    identifier, // keywords too
    number,
    string, // with its prefix and quotes; raw strings too
    character,
    // The longest match. `>>>` is one token only where it closes a `<<<`; `>>` is always one.
    punctuation,
    comment,
    directive, // a whole preprocessor line from its `#`, with its continuation lines and comments
};

struct Token {
    TokenKind kind = TokenKind::punctuation;
    std::string_view text; // a view of the text that was split, which must outlive it
    std::size_t offset = 0;
    std::uint32_t line = 1; // of its first byte
    // The text, except for `<< <` and `>> >`, which editors make of a launch and nvcc accepts.
    std::string_view spelling = text;

    [[nodiscard]] std::size_t end() const { return offset + text.size(); }
    [[nodiscard]] bool is(std::string_view wanted) const { return spelling == wanted; }
};

// Everything but white space.
[[nodiscard]] std::vector<Token> tokenize(std::string_view text);

// Without comments and what `#if 0` switches off.
[[nodiscard]] std::vector<Token> active_tokens(std::string_view text);

// The active tokens without directives.
[[nodiscard]] std::vector<Token> code_tokens(std::string_view text);

// What follows the `#` of a directive, without comments. Offsets and lines are the file's.
[[nodiscard]] std::vector<Token> directive_tokens(const Token& directive);

// The index of the token that closes the `(`, `[`, `{` or `<<<` at `open`, or else tokens.size().
[[nodiscard]] std::size_t closing_bracket(std::span<const Token> tokens, std::size_t open);

// The parts between the commas that are in no bracket. No tokens give no parts.
[[nodiscard]] std::vector<std::span<const Token>> split_at_commas(std::span<const Token> tokens);

// The source from the first of these tokens to the last.
[[nodiscard]] std::string_view text_of(std::span<const Token> tokens);

} // namespace warpglass::source

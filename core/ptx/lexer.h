// The tokens of PTX, one at a time, and its constant expressions.
#pragma once

#include "core/ptx/module.h"

#include <string>
#include <string_view>

namespace warpglass::ptx {

struct Token {
    enum class Kind : std::uint8_t {
        end,
        word,      // with any dots inside it: "ld.global.f32", "%tid.x"
        directive, // ".reg"
        number,
        string, // with its quotes
        punctuation,
    };
    Kind kind = Kind::end;
    std::string_view text;
    std::uint32_t begin = 0;
};

class Lexer {
public:
    explicit Lexer(std::string_view text);

    [[nodiscard]] const Token& peek() const { return token_; }
    [[nodiscard]] bool at(Token::Kind kind) const { return token_.kind == kind; }
    [[nodiscard]] bool at(std::string_view text) const { return token_.text == text; }
    // Where the next token begins, and where the last one that was taken ended.
    [[nodiscard]] std::uint32_t position() const { return token_.begin; }
    [[nodiscard]] std::uint32_t taken_end() const { return taken_end_; }
    [[nodiscard]] std::string_view taken_since(std::uint32_t begin) const {
        return text_.substr(begin, taken_end_ - begin);
    }

    Token take();
    bool accept(std::string_view text);
    void expect(std::string_view text);
    std::string_view take_word(const char* what);
    std::uint64_t take_unsigned();
    std::string take_string();
    // An integer, f32 or f64 operand: a literal, or an expression of integers as in C.
    Operand take_constant();
    std::int64_t take_integer();

    void skip_statement();
    // At '{': goes past the next '}' without making tokens, for the sake of large debug sections.
    void skip_flat_block();

    [[noreturn]] void fail(const std::string& message) const;
    [[noreturn]] void fail_expecting(const std::string& what) const;

private:
    void advance();
    void skip_blanks();
    void scan_name(bool with_dots);
    void scan_number();
    void scan_string();
    Operand take_literal();
    Operand take_unary(unsigned depth);
    Operand take_expression(int lowest_precedence, unsigned depth);

    std::string_view text_;
    std::size_t next_ = 0;
    std::uint32_t taken_end_ = 0;
    Token token_;
};

// Nesting deeper than this is refused: the parser may run on a small stack.
inline constexpr unsigned deepest_nesting = 32;

} // namespace warpglass::ptx

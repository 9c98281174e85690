#include "core/ptx/lexer.h"

#include "core/ptx/parser.h"

#include <algorithm>
#include <bit>
#include <charconv>

namespace warpglass::ptx {
namespace {

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_name_part(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$';
}

template <typename Number, typename... Base>
bool read_whole(std::string_view text, Number& number, Base... base) {
    const char* end = text.data() + text.size();
    const auto result = std::from_chars(text.data(), end, number, base...);
    return result.ec == std::errc{} && result.ptr == end;
}

// 0 for what is no binary operator.
int precedence_of(const Token& token) {
    if (token.kind != Token::Kind::punctuation) {
        return 0;
    }
    switch (token.text[0]) {
    case '|':
        return 1;
    case '^':
        return 2;
    case '&':
        return 3;
    case '<':
    case '>':
        return token.text.size() == 2 ? 4 : 0;
    case '+':
    case '-':
        return 5;
    case '*':
    case '/':
        return 6;
    default:
        return 0;
    }
}

std::uint64_t apply_operator(char operation, std::uint64_t left, std::uint64_t right) {
    switch (operation) {
    case '|':
        return left | right;
    case '^':
        return left ^ right;
    case '&':
        return left & right;
    case '<':
        return left << (right % 64);
    case '>':
        return static_cast<std::int64_t>(left) >> (right % 64);
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    default:
        return right == ~std::uint64_t{0}
                   ? 0 - left
                   : static_cast<std::int64_t>(left) / static_cast<std::int64_t>(right);
    }
}

} // namespace

Lexer::Lexer(std::string_view text) : text_(text) {
    if (text.size() >= no_index) {
        fail("the module is larger than 4 GiB");
    }
    advance();
}

void Lexer::skip_blanks() {
    while (next_ < text_.size()) {
        const char c = text_[next_];
        if (c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\0') {
            ++next_;
        } else if (c == '/' && text_.substr(next_, 2) == "//") {
            next_ = std::min(text_.find('\n', next_), text_.size());
        } else if (c == '/' && text_.substr(next_, 2) == "/*") {
            const auto close = text_.find("*/", next_ + 2);
            if (close == std::string_view::npos) {
                token_.begin = static_cast<std::uint32_t>(next_);
                fail("this comment never ends");
            }
            next_ = close + 2;
        } else {
            return;
        }
    }
}

void Lexer::scan_name(bool with_dots) {
    while (next_ < text_.size()) {
        const char c = text_[next_];
        if (is_name_part(c) || (with_dots && c == '.')) {
            ++next_;
        } else if (c == ':' && text_.substr(next_, 2) == "::") {
            next_ += 2;
        } else {
            return;
        }
    }
}

void Lexer::scan_number() {
    scan_name(true);
    const std::string_view so_far = text_.substr(token_.begin, next_ - token_.begin);
    const bool in_exponent = so_far.find_first_not_of("0123456789.") == so_far.size() - 1 &&
                             (so_far.back() == 'e' || so_far.back() == 'E');
    if (in_exponent && next_ < text_.size() && (text_[next_] == '+' || text_[next_] == '-')) {
        ++next_;
        scan_name(false);
    }
}

void Lexer::scan_string() {
    while (next_ < text_.size() && text_[next_] != '"') {
        next_ += text_[next_] == '\\' ? 2 : 1;
    }
    if (next_ >= text_.size()) {
        fail("this string never ends");
    }
    ++next_;
}

void Lexer::advance() {
    skip_blanks();
    token_ = {Token::Kind::end, {}, static_cast<std::uint32_t>(next_)};
    if (next_ == text_.size()) {
        return;
    }
    const char first = text_[next_++];
    if (is_digit(first)) {
        token_.kind = Token::Kind::number;
        scan_number();
    } else if (is_name_part(first) || first == '%') {
        token_.kind = Token::Kind::word;
        scan_name(true);
    } else if (first == '.') {
        token_.kind = Token::Kind::directive;
        scan_name(false);
    } else if (first == '"') {
        token_.kind = Token::Kind::string;
        scan_string();
    } else {
        token_.kind = Token::Kind::punctuation;
        if ((first == '<' || first == '>') && next_ < text_.size() && text_[next_] == first) {
            ++next_;
        }
    }
    token_.text = text_.substr(token_.begin, next_ - token_.begin);
}

Token Lexer::take() {
    const Token taken = token_;
    taken_end_ = static_cast<std::uint32_t>(next_);
    advance();
    return taken;
}

bool Lexer::accept(std::string_view text) {
    if (!at(text)) {
        return false;
    }
    take();
    return true;
}

void Lexer::expect(std::string_view text) {
    if (!accept(text)) {
        fail_expecting("'" + std::string(text) + "'");
    }
}

std::string_view Lexer::take_word(const char* what) {
    if (!at(Token::Kind::word)) {
        fail_expecting(what);
    }
    return take().text;
}

std::uint64_t Lexer::take_unsigned() {
    const Operand literal = take_literal();
    if (literal.kind != Operand::Kind::integer) {
        fail("expected a whole number before this");
    }
    return static_cast<std::uint64_t>(literal.value);
}

std::string Lexer::take_string() {
    if (!at(Token::Kind::string)) {
        fail_expecting("a string");
    }
    const std::string_view quoted = take().text;
    std::string text;
    for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
        unsigned code = 0;
        if (quoted[i] != '\\') {
            text += quoted[i];
        } else if (read_whole(quoted.substr(i + 1, 3), code, 8)) {
            text += static_cast<char>(code);
            i += 3;
        } else {
            ++i;
            text += quoted[i] == 't' ? '\t' : (quoted[i] == 'n' ? '\n' : quoted[i]);
        }
    }
    return text;
}

Operand Lexer::take_literal() {
    if (!at(Token::Kind::number)) {
        fail_expecting("a number");
    }
    std::string_view text = token_.text;
    if (text.back() == 'U') {
        text.remove_suffix(1);
    }
    const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | ' ') : ' ';
    Operand literal{.kind = Operand::Kind::integer};
    std::uint64_t bits = 0;
    bool valid = false;
    if (prefix == 'x' || prefix == 'b') {
        valid = read_whole(text.substr(2), bits, prefix == 'x' ? 16 : 2);
    } else if (prefix == 'f' || prefix == 'd') {
        literal.kind = prefix == 'f' ? Operand::Kind::f32 : Operand::Kind::f64;
        valid = read_whole(text.substr(2), bits, 16);
    } else if (text.find_first_of(".eE") != std::string_view::npos) {
        double number = 0;
        valid = read_whole(text, number);
        literal.kind = Operand::Kind::f64;
        bits = std::bit_cast<std::uint64_t>(number);
    } else {
        valid = read_whole(text, bits, text[0] == '0' ? 8 : 10);
    }
    if (!valid) {
        fail("'" + std::string(token_.text) + "' is no valid number");
    }
    take();
    literal.value = static_cast<std::int64_t>(bits);
    return literal;
}

Operand Lexer::take_unary(unsigned depth) {
    if (depth > deepest_nesting) {
        fail("this expression is nested too deeply");
    }
    if (accept("(")) {
        Operand inner = take_expression(1, depth + 1);
        expect(")");
        return inner;
    }
    if (!at("-") && !at("+") && !at("~")) {
        return take_literal();
    }
    const char sign = take().text[0];
    Operand inner = take_unary(depth + 1);
    auto bits = static_cast<std::uint64_t>(inner.value);
    if (sign == '~') {
        bits = ~bits;
    } else if (sign == '-' && inner.kind == Operand::Kind::integer) {
        bits = 0 - bits;
    } else if (sign == '-') {
        bits ^= std::uint64_t{1} << (inner.kind == Operand::Kind::f32 ? 31U : 63U);
    }
    inner.value = static_cast<std::int64_t>(bits);
    return inner;
}

Operand Lexer::take_expression(int lowest_precedence, unsigned depth) {
    Operand left = take_unary(depth);
    while (left.kind == Operand::Kind::integer && precedence_of(token_) >= lowest_precedence) {
        const Token operation = take();
        const Operand right = take_expression(precedence_of(operation) + 1, depth + 1);
        if (right.kind != Operand::Kind::integer || (operation.text == "/" && right.value == 0)) {
            fail("the expression before this has no whole value");
        }
        left.value = static_cast<std::int64_t>(
            apply_operator(operation.text[0], static_cast<std::uint64_t>(left.value),
                           static_cast<std::uint64_t>(right.value)));
    }
    return left;
}

Operand Lexer::take_constant() {
    return take_expression(1, 0);
}

std::int64_t Lexer::take_integer() {
    const Operand constant = take_constant();
    if (constant.kind != Operand::Kind::integer) {
        fail("expected a whole number before this");
    }
    return constant.value;
}

void Lexer::skip_statement() {
    while (!accept(";")) {
        if (at(Token::Kind::end)) {
            fail_expecting("';'");
        }
        take();
    }
}

void Lexer::skip_flat_block() {
    if (!at("{")) {
        fail_expecting("'{'");
    }
    const auto close = text_.find('}', next_);
    if (close == std::string_view::npos) {
        fail("this section never ends");
    }
    next_ = close + 1;
    take();
}

void Lexer::fail(const std::string& message) const {
    const std::string_view before = text_.substr(0, token_.begin);
    const auto line = std::count(before.begin(), before.end(), '\n') + 1;
    const auto column = before.size() - (before.rfind('\n') + 1) + 1;
    throw ParseError(message, static_cast<std::uint32_t>(line), static_cast<std::uint32_t>(column));
}

void Lexer::fail_expecting(const std::string& what) const {
    const std::string found =
        at(Token::Kind::end) ? "the end" : "'" + std::string(token_.text.substr(0, 60)) + "'";
    fail("expected " + what + " but found " + found);
}

} // namespace warpglass::ptx

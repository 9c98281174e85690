#include "core/source/tokens.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

namespace warpglass::source {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool is_word_byte(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
           c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

bool is_literal_prefix(std::string_view word) {
    return word.empty() || word == "L" || word == "u" || word == "U" || word == "u8";
}

class Scanner {
public:
    Scanner(std::string_view text, bool in_directive) : text_(text), in_directive_(in_directive) {}

    std::vector<Token> scan() {
        std::uint32_t line = 1;
        std::size_t counted = 0;
        for (skip_space(); at_ < text_.size(); skip_space()) {
            const std::size_t start = at_;
            line += std::count(text_.begin() + counted, text_.begin() + start, '\n');
            counted = start;
            const TokenKind kind = take_token();
            add({kind, text_.substr(start, at_ - start), start, line});
        }
        return std::move(tokens_);
    }

private:
    [[nodiscard]] char peek(std::size_t ahead = 0) const {
        return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
    }
    [[nodiscard]] bool sees(std::string_view start) const {
        return text_.substr(at_).starts_with(start);
    }
    void advance(std::size_t bytes) { at_ = std::min(at_ + bytes, text_.size()); }
    void skip_past(std::string_view end) {
        const std::size_t found = text_.find(end, at_);
        at_ = found == nowhere ? text_.size() : found + end.size();
    }
    [[nodiscard]] bool at_line_end() const { return at_ == text_.size() || peek() == '\n'; }

    void skip_space() {
        while (std::string_view(" \t\n\r\f\v").find(peek()) != nowhere || sees("\\\n")) {
            line_is_fresh_ = line_is_fresh_ || peek() == '\n';
            advance(peek() == '\\' ? 2 : 1);
        }
    }

    TokenKind take_token() {
        if (take_comment()) {
            return TokenKind::comment;
        }
        const bool first_on_line = std::exchange(line_is_fresh_, false);
        if (peek() == '#' && first_on_line && !in_directive_) {
            take_directive();
            return TokenKind::directive;
        }
        if (is_digit(peek()) || (peek() == '.' && is_digit(peek(1)))) {
            take_number();
            return TokenKind::number;
        }
        if (is_word_byte(peek()) || peek() == '"' || peek() == '\'') {
            return take_word_or_literal();
        }
        take_punctuation();
        return TokenKind::punctuation;
    }

    bool take_comment() {
        if (sees("/*")) {
            advance(2);
            skip_past("*/");
            return true;
        }
        if (!sees("//")) {
            return false;
        }
        while (!at_line_end()) {
            advance(sees("\\\n") ? 2 : 1);
        }
        return true;
    }

    void take_directive() {
        while (!at_line_end()) {
            if (peek() == '"' || peek() == '\'') {
                take_quoted();
            } else if (!take_comment()) {
                advance(sees("\\\n") ? 2 : 1);
            }
        }
    }

    void take_number() {
        while (is_word_byte(peek()) || peek() == '.' || (peek() == '\'' && is_word_byte(peek(1)))) {
            const bool exponent = std::string_view("eEpP").find(peek()) != nowhere;
            advance(exponent && (peek(1) == '+' || peek(1) == '-') ? 2 : 1);
        }
    }

    TokenKind take_word_or_literal() {
        const std::size_t start = at_;
        while (is_word_byte(peek())) {
            advance(1);
        }
        const std::string_view word = text_.substr(start, at_ - start);
        const char quote = peek();
        if (quote == '"' && word.ends_with('R') &&
            is_literal_prefix(word.substr(0, word.size() - 1))) {
            take_raw_string();
            return TokenKind::string;
        }
        if ((quote == '"' || quote == '\'') && is_literal_prefix(word)) {
            take_quoted();
            return quote == '"' ? TokenKind::string : TokenKind::character;
        }
        return TokenKind::identifier;
    }

    void take_quoted() {
        const char quote = peek();
        advance(1);
        while (!at_line_end() && peek() != quote) {
            advance(peek() == '\\' ? 2 : 1);
        }
        advance(peek() == quote ? 1 : 0);
    }

    void take_raw_string() {
        const std::size_t open = text_.find_first_of("(\n", at_);
        if (open == nowhere || text_[open] != '(') {
            take_quoted();
            return;
        }
        const std::string end = ")" + std::string(text_.substr(at_ + 1, open - at_ - 1)) + "\"";
        at_ = open;
        skip_past(end);
    }

    // Three of `bracket`, with any blanks between them.
    bool take_launch_bracket(char bracket) {
        std::size_t end = at_;
        for (int taken = 0; taken < 3; ++taken, ++end) {
            end = text_.find_first_not_of(" \t", end);
            if (end == nowhere || text_[end] != bracket) {
                return false;
            }
        }
        at_ = end;
        return true;
    }

    void take_punctuation() {
        // `operator<<<T>` names a template's instance.
        const bool names_operator = !tokens_.empty() && tokens_.back().is("operator");
        if (!names_operator && take_launch_bracket('<')) {
            launch_depth_ = depth_;
            launch_bracket_ = "<<<";
            return;
        }
        if (launch_depth_ == depth_ && take_launch_bracket('>')) {
            launch_depth_.reset();
            launch_bracket_ = ">>>";
            return;
        }
        if (peek() == ';') {
            launch_depth_.reset();
        }
        depth_ += static_cast<int>(peek() == '(') - static_cast<int>(peek() == ')');
        static constexpr std::array<std::string_view, 27> longer{
            "<<=", ">>=", "<=>", "...", "->*", "::", "->", "++", "--", "<<", ">>", "<=", ">=", "==",
            "!=",  "&&",  "||",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "##", ".*"};
        const auto* match = std::ranges::find_if(
            longer, [this, first = peek()](auto mark) { return mark[0] == first && sees(mark); });
        advance(match == longer.end() ? 1 : match->size());
    }

    void add(Token token) {
        if (!launch_bracket_.empty()) {
            token.spelling = std::exchange(launch_bracket_, {});
        }
        tokens_.push_back(token);
    }

    std::string_view text_;
    bool in_directive_;
    std::size_t at_ = 0;
    bool line_is_fresh_ = true;
    int depth_ = 0;                   // of round brackets
    std::optional<int> launch_depth_; // where the open `<<<` is
    std::string_view launch_bracket_; // the one just taken, if any
    std::vector<Token> tokens_;
};

int depth_change(const Token& token) {
    if (token.is("(") || token.is("[") || token.is("{") || token.is("<<<")) {
        return 1;
    }
    return token.is(")") || token.is("]") || token.is("}") || token.is(">>>") ? -1 : 0;
}

// How many conditionals deep we are in an `#if 0`, after this directive.
int depth_switched_off(int depth, const Token& directive) {
    const std::vector<Token> words = directive_tokens(directive);
    if (words.empty()) {
        return depth;
    }
    if (depth == 0) {
        return words.size() == 2 && words[0].is("if") && words[1].is("0") ? 1 : 0;
    }
    if (words[0].text.starts_with("if")) {
        return depth + 1;
    }
    const bool other_branch = depth == 1 && words[0].text.starts_with("el");
    return words[0].is("endif") || other_branch ? depth - 1 : depth;
}

std::vector<Token> find_active_tokens(std::string_view text) {
    std::vector<Token> active;
    int off = 0;
    for (const Token& token : tokenize(text)) {
        const int was_off = off;
        if (token.kind == TokenKind::directive) {
            off = depth_switched_off(off, token);
        }
        if ((off == 0 || was_off == 0) && token.kind != TokenKind::comment) {
            active.push_back(token);
        }
    }
    return active;
}

} // namespace

std::vector<Token> tokenize(std::string_view text) {
    return Scanner(text, false).scan();
}

// One run asks for the same text many times.
std::vector<Token> active_tokens(std::string_view text) {
    thread_local struct {
        const char* place = nullptr; // which the tokens are views of
        std::string text;
        std::vector<Token> tokens;
    } latest;
    if (latest.place != text.data() || latest.text != text) {
        latest = {text.data(), std::string(text), find_active_tokens(text)};
    }
    return latest.tokens;
}

std::vector<Token> code_tokens(std::string_view text) {
    std::vector<Token> code = active_tokens(text);
    std::erase_if(code, [](const Token& token) { return token.kind == TokenKind::directive; });
    return code;
}

std::vector<Token> directive_tokens(const Token& directive) {
    std::vector<Token> words = Scanner(directive.text.substr(1), true).scan();
    std::erase_if(words, [](const Token& word) { return word.kind == TokenKind::comment; });
    for (Token& word : words) {
        word.offset += directive.offset + 1;
        word.line += directive.line - 1;
    }
    return words;
}

std::size_t closing_bracket(std::span<const Token> tokens, std::size_t open) {
    int depth = 0;
    for (std::size_t at = open; at < tokens.size(); ++at) {
        depth += depth_change(tokens[at]);
        if (depth <= 0) {
            return at;
        }
    }
    return tokens.size();
}

std::vector<std::span<const Token>> split_at_commas(std::span<const Token> tokens) {
    std::vector<std::span<const Token>> parts;
    std::size_t start = 0;
    int depth = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        depth += depth_change(tokens[at]);
        if (depth == 0 && tokens[at].is(",")) {
            parts.push_back(tokens.subspan(start, at - start));
            start = at + 1;
        }
    }
    if (!tokens.empty()) {
        parts.push_back(tokens.subspan(start));
    }
    return parts;
}

std::string_view text_of(std::span<const Token> tokens) {
    if (tokens.empty()) {
        return {};
    }
    return {tokens.front().text.data(), tokens.back().end() - tokens.front().offset};
}

} // namespace warpglass::source

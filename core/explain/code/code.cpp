// Questions about the outline. outline.cpp reads it.
#include "core/explain/code/code.h"

#include <algorithm>
#include <functional>

namespace warpglass::explain {
namespace {

// Enough for `bytes` from `count` from `WIDTH`, and an end to `#define A A`.
constexpr std::size_t most_ingredients = 32;

bool is_member_name(Tokens tokens, const Token& token) {
    return holds(tokens, token) && &token != tokens.data() && is_any(*(&token - 1), {".", "->"});
}

} // namespace

SourceLine Code::line_of(const Token& token) const {
    for (std::uint32_t file = 0; file < files_.size(); ++file) {
        const std::string& text = files_[file].text;
        if (token.offset < text.size() && token.text.data() == &text[token.offset]) {
            return {file, token.line};
        }
    }
    // Joined chevrons are no part of any text, and never a file's first token.
    return {line_of(*(&token - 1)).file, token.line};
}

bool Code::covers(Tokens tokens, SourceLine line) const {
    return !tokens.empty() && line_of(tokens.front()) <= line && line <= line_of(tokens.back());
}

Tokens Code::tokens_on(SourceLine line) const {
    const auto place = [&](const Token& token) { return line_of(token); };
    return {std::ranges::lower_bound(tokens_, line, std::less{}, place),
            std::ranges::upper_bound(tokens_, line, std::less{}, place)};
}

const CallSite* Code::call_at(SourceLine line, std::string_view name_prefix) const {
    const auto found = std::ranges::find_if(calls_, [&](const CallSite& call) {
        return call.name->text.starts_with(name_prefix) && covers(call.whole, line);
    });
    return found == calls_.end() ? nullptr : &*found;
}

const LaunchSite* Code::launch_at(SourceLine line) const {
    const auto found = std::ranges::find_if(
        launches_, [&](const LaunchSite& launch) { return covers(launch.whole, line); });
    return found == launches_.end() ? nullptr : &*found;
}

const Function* Code::function_around(const Token& token) const {
    const auto found = std::ranges::find_if(
        functions_, [&](const Function& function) { return holds(function.body, token); });
    return found == functions_.end() ? nullptr : &*found;
}

const Function* Code::kernel_of(const LaunchSite& launch) const {
    const auto found = std::ranges::find_if(functions_, [&](const Function& function) {
        return function.is_kernel && function.name->is(launch.name->text) &&
               function.parameters.size() >= launch.arguments.size();
    });
    return found == functions_.end() ? nullptr : &*found;
}

const Declaration* Code::declaration_of(const Token& use) const {
    if (use.kind != TokenKind::identifier || is_member_name(tokens_, use)) {
        return nullptr;
    }
    const auto [first, last] = declared_.equal_range(use.text);
    const Declaration* best = nullptr;
    for (auto entry = first; entry != last; ++entry) {
        const Declaration& declaration = declarations_[entry->second];
        const bool is_local = declaration.function != nullptr;
        if (is_local ? holds(declaration.function->body, use) && declaration.name <= &use
                     : best == nullptr) {
            best = &declaration;
        }
    }
    return best;
}

Tokens Code::value_of(const Token& use) const {
    const Declaration* declaration = declaration_of(use);
    if (declaration == nullptr) {
        return {};
    }
    if (const Function* function = function_around(use)) {
        const Tokens body = function->body;
        for (auto at = static_cast<std::size_t>(&use - body.data()); at > 1; --at) {
            if (&body[at - 1] == declaration->name) {
                break;
            }
            if (body[at - 1].is(use.text) && body[at].is("=") &&
                is_any(body[at - 2], {";", "{", "}"}) && !holds(expression_at(body, at), use)) {
                return expression_at(body, at + 1);
            }
        }
    }
    return declaration->value;
}

Tokens Code::resolved(Tokens expression) const {
    for (std::size_t step = 0; step < most_ingredients && expression.size() == 1; ++step) {
        const Tokens value = value_of(expression.front());
        if (value.empty()) {
            break;
        }
        expression = value;
    }
    return expression;
}

std::vector<Tokens> Code::ingredients(Tokens expression) const {
    std::vector<Tokens> found{expression};
    for (std::size_t next = 0; next < found.size() && found.size() < most_ingredients; ++next) {
        for (const Token& token : Tokens(found[next])) {
            const Tokens value = value_of(token);
            if (!value.empty() && std::ranges::none_of(found, [&](Tokens seen) {
                    return seen.data() == value.data();
                })) {
                found.push_back(value);
            }
        }
    }
    return found;
}

bool Code::changes(const Declaration& variable) const {
    if (variable.is_macro()) {
        return declared_.count(variable.name->text) > 1; // one for each branch of an #if
    }
    if (mentions(variable.type, "const") || mentions(variable.type, "constexpr")) {
        return false;
    }
    const Tokens scope = variable.function != nullptr ? variable.function->body : tokens();
    for (std::size_t at = 1; at + 1 < scope.size(); ++at) {
        if (&scope[at] != variable.name && scope[at].is(variable.name->text) &&
            (is_any(scope[at - 1], {"++", "--", "&", ">>"}) ||
             is_any(scope[at + 1], {"=", "++", "--", "+=", "-=", "*=", "/=", "%=", "<<=", ">>=",
                                    "&=", "|=", "^="})) &&
            declaration_of(scope[at]) == &variable) {
            return true;
        }
    }
    return false;
}

bool is_any(const Token& token, std::initializer_list<std::string_view> spellings) {
    return std::ranges::find(spellings, token.text) != spellings.end();
}

bool mentions(Tokens tokens, std::string_view spelling) {
    return std::ranges::find(tokens, spelling, &Token::text) != tokens.end();
}

bool holds(Tokens tokens, const Token& token) {
    return !std::less{}(&token, tokens.data()) &&
           std::less{}(&token, tokens.data() + tokens.size());
}

bool is_parenthesised(Tokens tokens) {
    return !tokens.empty() && tokens.front().is("(") &&
           source::closing_bracket(tokens, 0) == tokens.size() - 1;
}

Tokens inside(Tokens tokens, std::size_t open) {
    return tokens.subspan(open + 1, source::closing_bracket(tokens, open) - open - 1);
}

Tokens expression_at(Tokens tokens, std::size_t start) {
    std::size_t end = start;
    while (end < tokens.size() && !is_any(tokens[end], {";", ",", ")", "]", "}", ">>>"})) {
        end = is_any(tokens[end], {"(", "[", "{", "<<<"}) ? source::closing_bracket(tokens, end) + 1
                                                          : end + 1;
    }
    return tokens.subspan(start, std::min(end, tokens.size()) - start);
}

std::string spelled(Tokens tokens) {
    std::string text;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (at > 0 && tokens[at].offset != tokens[at - 1].end()) {
            text += ' ';
        }
        text += tokens[at].text;
    }
    return text;
}

} // namespace warpglass::explain

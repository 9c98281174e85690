// Reads the outline that code.h describes.
#include "core/explain/code/code.h"

#include <optional>

namespace warpglass::explain {
namespace {

using source::closing_bracket;
using source::split_at_commas;

bool is_plain_name(const Token& token) {
    return token.kind == TokenKind::identifier && !is_any(token, {"if",
                                                                  "else",
                                                                  "for",
                                                                  "while",
                                                                  "do",
                                                                  "switch",
                                                                  "case",
                                                                  "return",
                                                                  "goto",
                                                                  "new",
                                                                  "delete",
                                                                  "throw",
                                                                  "catch",
                                                                  "sizeof",
                                                                  "using",
                                                                  "typedef",
                                                                  "namespace",
                                                                  "template",
                                                                  "__launch_bounds__",
                                                                  "__attribute__"});
}

// The index after the template arguments that open at `open`, or `open` if there are none.
std::size_t past_template_arguments(Tokens tokens, std::size_t open) {
    int depth = 0;
    for (std::size_t at = open; at < tokens.size() && !is_any(tokens[at], {";", "{", "="}); ++at) {
        depth += tokens[at].is("<") ? 1 : tokens[at].is(">") ? -1 : tokens[at].is(">>") ? -2 : 0;
        if (depth <= 0) {
            return at == open ? open : at + 1;
        }
    }
    return open;
}

// The `float` of `float *a, b[4]`; empty if the tokens start no declaration.
Tokens leading_type(Tokens tokens) {
    std::size_t end = 0;
    while (end < tokens.size() && (is_plain_name(tokens[end]) || tokens[end].is("::"))) {
        end = past_template_arguments(tokens, end + 1);
    }
    if (end < tokens.size() && is_any(tokens[end], {"*", "&"})) {
        return tokens.first(end);
    }
    if (end < 2 || !is_plain_name(tokens[end - 1]) || tokens[end - 2].is("::")) {
        return {};
    }
    return tokens.first(end - 1);
}

std::optional<Declaration> read_declarator(Tokens type, Tokens tokens) {
    Declaration declaration{.type = type};
    std::size_t at = 0;
    for (; at < tokens.size() && is_any(tokens[at], {"*", "&", "const", "__restrict__"}); ++at) {
        declaration.is_pointer = declaration.is_pointer || tokens[at].is("*");
    }
    if (at == tokens.size() || !is_plain_name(tokens[at])) {
        return std::nullopt;
    }
    declaration.name = &tokens[at++];
    for (; at < tokens.size() && tokens[at].is("["); at = closing_bracket(tokens, at) + 1) {
        declaration.extents.push_back(inside(tokens, at));
    }
    if (at >= tokens.size()) {
        return declaration;
    }
    if (tokens[at].is("=")) {
        declaration.value = tokens.subspan(at + 1);
    } else if (is_any(tokens[at], {"(", "{"}) && closing_bracket(tokens, at) + 1 == tokens.size()) {
        declaration.value = inside(tokens, at);
    } else {
        return std::nullopt;
    }
    return declaration;
}

// The `{` of the body that follows a parameter list, or tokens.size().
std::size_t body_after(Tokens tokens, std::size_t close) {
    std::size_t at = close + 1;
    while (at < tokens.size() && is_any(tokens[at], {"const", "noexcept", "override"})) {
        ++at;
    }
    if (at < tokens.size() && tokens[at].is(":")) {
        while (at < tokens.size() && !tokens[at].is(";") &&
               !(tokens[at].is("{") && is_any(tokens[at - 1], {")", "}"}))) {
            ++at;
        }
    }
    return at < tokens.size() && tokens[at].is("{") ? at : tokens.size();
}

// The kernel's name before a `<<<`, over any template arguments.
std::size_t name_before_launch(Tokens tokens, std::size_t open) {
    std::size_t at = open - 1;
    for (int depth = 0; at > 0; --at) {
        depth += tokens[at].is(">") ? 1 : tokens[at].is(">>") ? 2 : 0;
        if (depth <= 0) {
            break;
        }
        depth -= tokens[at].is("<") ? 1 : 0;
    }
    return at;
}

// Visual Studio reformats a launch as `<< <grid, block >> >`, which nvcc accepts.
void join_split_chevrons(std::vector<Token>& tokens) {
    bool is_open = false;
    for (std::size_t at = 1; at + 1 < tokens.size(); ++at) {
        if (tokens[at].is(is_open ? ">>" : "<<") && tokens[at + 1].is(is_open ? ">" : "<")) {
            tokens[at].text = is_open ? ">>>" : "<<<";
            tokens.erase(tokens.begin() + static_cast<std::ptrdiff_t>(at) + 1);
            is_open = !is_open;
        }
    }
}

} // namespace

Code::Code(const std::vector<SourceFile>& files) : files_(files) {
    for (const SourceFile& file : files) {
        std::vector<Token> tokens = source::code_tokens(file.text);
        join_split_chevrons(tokens);
        tokens_.insert(tokens_.end(), tokens.begin(), tokens.end());
        read_macros(file);
    }
    read_functions();
    read_calls();
    read_declarations();
    for (std::size_t index = 0; index < declarations_.size(); ++index) {
        declared_.emplace(declarations_[index].name->text, index);
    }
}

void Code::read_macros(const SourceFile& file) {
    for (const Token& token : source::tokenize(file.text)) {
        if (token.kind != TokenKind::directive) {
            continue;
        }
        std::vector<Token> words = source::directive_tokens(token);
        if (words.size() > 2 && words[0].is("define") &&
            !(words[2].is("(") && words[2].offset == words[1].end())) {
            const Tokens kept = macros_.emplace_back(std::move(words));
            declarations_.push_back({.name = &kept[1], .value = kept.subspan(2)});
        }
    }
}

void Code::read_functions() {
    const Tokens all = tokens();
    std::size_t head = 0;
    for (std::size_t at = 0; at + 1 < all.size(); ++at) {
        if (is_any(all[at], {";", "{", "}"})) {
            head = at + 1;
        } else if (is_plain_name(all[at]) && all[at + 1].is("(")) {
            const std::size_t open = body_after(all, closing_bracket(all, at + 1));
            const std::size_t close = open < all.size() ? closing_bracket(all, open) : open;
            if (close < all.size()) {
                const Tokens specifiers = all.subspan(head, at - head);
                const bool is_kernel = mentions(specifiers, "__global__");
                functions_.push_back({&all[at], split_at_commas(inside(all, at + 1)),
                                      all.subspan(open, close - open + 1), is_kernel,
                                      is_kernel || mentions(specifiers, "__device__")});
                at = close;
                head = close + 1;
            }
        }
    }
}

void Code::read_calls() {
    for (const Function& function : functions_) {
        const Tokens body = function.body;
        for (std::size_t at = 1; at + 1 < body.size(); ++at) {
            if (is_plain_name(body[at]) && body[at + 1].is("(")) {
                const Tokens arguments = inside(body, at + 1);
                if (at + arguments.size() + 2 < body.size()) {
                    calls_.push_back({&body[at], split_at_commas(arguments),
                                      body.subspan(at, arguments.size() + 3)});
                }
            } else if (body[at].is("<<<")) {
                const std::size_t name = name_before_launch(body, at);
                const std::size_t open = closing_bracket(body, at) + 1;
                const auto configuration = split_at_commas(inside(body, at));
                if (open < body.size() && body[open].is("(") && configuration.size() >= 2 &&
                    closing_bracket(body, open) < body.size()) {
                    launches_.push_back(
                        {{&body[name], split_at_commas(inside(body, open)),
                          body.subspan(name, closing_bracket(body, open) - name + 1)},
                         configuration});
                }
            }
        }
    }
}

void Code::read_declarations() {
    for (const Function& function : functions_) {
        for (const Tokens parameter : function.parameters) {
            const Tokens type = leading_type(parameter);
            const auto read = read_declarator(type, parameter.subspan(type.size()));
            if (read && !type.empty()) {
                Declaration& declaration = declarations_.emplace_back(*read);
                declaration.value = {}; // a default is not what it holds
                declaration.function = &function;
                declaration.is_parameter = true;
            }
        }
    }
    const Tokens all = tokens();
    for (std::size_t at = 0; at < all.size(); ++at) {
        const bool starts_statement =
            at == 0 || is_any(all[at - 1], {";", "{", "}"}) || (at > 1 && all[at - 2].is("for"));
        const Tokens type = starts_statement ? leading_type(all.subspan(at)) : Tokens{};
        for (std::size_t next = at + type.size(); !type.empty() && next < all.size();) {
            const Tokens declarator = expression_at(all, next);
            auto declaration = read_declarator(type, declarator);
            if (!declaration) {
                break;
            }
            declaration->function = function_around(all[at]);
            declarations_.push_back(*declaration);
            next += declarator.size() + 1;
            if (next > all.size() || !all[next - 1].is(",")) {
                break;
            }
        }
    }
}

} // namespace warpglass::explain

#include "core/source/parameters.h"

#include "core/base/errors.h"
#include "core/source/constant.h"
#include "core/source/declarations.h"
#include "core/source/tokens.h"

#include <algorithm>
#include <map>

namespace warpglass::source {
namespace {

// `3` of `= 3`, `{3}`, `= {3}` or `(3)`.
std::span<const Token> initialiser_in(std::span<const Token> rest) {
    const bool assigned = !rest.empty() && rest.front().is("=");
    rest = rest.subspan(assigned ? 1 : 0);
    if (rest.size() > 2 && (rest.front().is("{") || (!assigned && rest.front().is("(")))) {
        return closing_bracket(rest, 0) == rest.size() - 1 ? rest.subspan(1, rest.size() - 2)
                                                           : std::span<const Token>{};
    }
    return assigned ? rest : std::span<const Token>{};
}

// Walks the file scope of each file, stepping over the bodies of functions and classes.
class ParameterFinder {
public:
    explicit ParameterFinder(const std::vector<SourceFile>& files) : types_(files) {
        for (file_ = 0; file_ < files.size(); ++file_) {
            const std::size_t first = found_.size();
            read_directives(files[file_].text);
            read_scope(code_tokens(files[file_].text));
            std::ranges::sort(found_.begin() + first, found_.end(), {}, &Parameter::offset);
        }
        std::erase_if(found_, [&](const Parameter& found) { return definitions_[found.name] > 1; });
    }

    std::vector<Parameter> take() { return std::move(found_); }

private:
    void read_directives(std::string_view text) {
        conditional_depths_ = {{0, 0}};
        int depth = 0;
        for (const Token& token : active_tokens(text)) {
            if (const auto macro = macro_defined_by(token)) {
                add_macro(*macro);
            } else if (token.kind == TokenKind::directive) {
                const std::vector<Token> words = directive_tokens(token);
                const std::string_view verb = words.empty() ? "" : words[0].text;
                depth +=
                    static_cast<int>(verb.starts_with("if")) - static_cast<int>(verb == "endif");
                conditional_depths_[token.offset] = depth;
            }
        }
    }

    void add_macro(const Macro& macro) {
        const std::string_view name = macro.name.text;
        ++definitions_[std::string(name)];
        const bool is_switch = name.starts_with('_') || name.ends_with("_H_");
        if (!macro.takes_arguments && !is_switch) {
            add(macro.name, macro.body, std::nullopt, false);
        }
    }

    void read_scope(std::span<const Token> code) {
        int scopes = 0; // of namespaces and `extern "C"`
        std::size_t start = 0;
        for (std::size_t at = 0; at < code.size(); ++at) {
            if (code[at].is(";")) {
                read_statement(code.subspan(start, at - start), scopes == 0);
                start = at + 1;
            } else if (code[at].is("}")) {
                scopes = std::max(scopes - 1, 0);
                start = at + 1;
            } else if (code[at].is("{") && opens_scope(code.subspan(start, at - start))) {
                ++scopes;
                start = at + 1;
            } else if (code[at].is("{")) {
                // An initialiser's statement goes on after its brace; a function's does not.
                const bool body = at > 0 && code[at - 1].is(")");
                at = closing_bracket(code, at);
                const bool goes_on =
                    at + 1 < code.size() && (code[at + 1].is(";") || code[at + 1].is(","));
                start = goes_on && !body ? start : at + 1;
            }
        }
    }

    static bool opens_scope(std::span<const Token> head) {
        return std::ranges::any_of(head,
                                   [](const Token& token) { return token.is("namespace"); }) ||
               (!head.empty() && head.back().kind == TokenKind::string);
    }

    void read_statement(std::span<const Token> statement, bool global) {
        const Declaration declaration = read_declaration(statement);
        const auto type = types_.resolve(declaration.type);
        const bool numeric = type && type->size == size_of(type->scalar) && type->name != "bool";
        if (!numeric && declaration.type != "auto") {
            return;
        }
        for (const Declarator& declarator : declaration.declarators) {
            const auto value = initialiser_in(declarator.rest);
            const bool is_function = !declarator.rest.empty() && declarator.rest.front().is("(") &&
                                     !evaluate_constant(value);
            if (declarator.pointer || value.empty() || is_function) {
                continue;
            }
            ++definitions_[std::string(declarator.name.text)];
            // Under an #if it may not exist at all.
            const bool live = global && numeric && declaration.specifiers.empty() &&
                              !is_conditional(declarator.name);
            add(declarator.name, value, numeric ? std::optional{type->scalar} : std::nullopt, live);
        }
    }

    [[nodiscard]] bool is_conditional(const Token& token) const {
        return std::prev(conditional_depths_.upper_bound(token.offset))->second != 0;
    }

    void add(const Token& name, std::span<const Token> value, std::optional<Scalar> declared,
             bool live) {
        const auto constant = evaluate_constant(value);
        if (!constant) {
            return;
        }
        const Scalar type = declared.value_or(constant->type);
        if (const auto bits = bits_of(constant->value, type)) {
            found_.push_back({.name = std::string(name.text),
                              .line = {file_, name.line},
                              .offset = value.front().offset,
                              .length = text_of(value).size(),
                              .type = type,
                              .bits = *bits,
                              .live = live,
                              .typed_by_literal = !declared});
        }
    }

    TypeNames types_;
    std::uint32_t file_ = 0;
    std::map<std::size_t, int> conditional_depths_; // from each offset on
    std::map<std::string, int> definitions_;
    std::vector<Parameter> found_;
};

std::string literal_for(const Parameter& parameter, std::uint64_t bits) {
    std::string text = value_text(parameter.type, bits);
    if (is_floating(parameter.type)) {
        text += text.find_first_of(".e") == std::string::npos ? ".0" : "";
        return parameter.type == Scalar::f32 ? text + "f" : text;
    }
    if (parameter.type == Scalar::u64 && (parameter.typed_by_literal || bits >> 63U != 0)) {
        return text + "ULL";
    }
    if (!parameter.typed_by_literal || parameter.type == Scalar::i32) {
        return text;
    }
    return text + (parameter.type == Scalar::u32 ? "u" : "LL");
}

std::string what_fits(Scalar type) {
    if (is_floating(type)) {
        return type == Scalar::f32 ? "a number that fits a float" : "a number that fits a double";
    }
    const std::uint64_t top_bit = std::uint64_t{1} << (8 * size_of(type) - 1);
    const bool is_signed = is_signed_integer(type);
    return "a whole number from " + value_text(type, is_signed ? top_bit : 0) + " to " +
           value_text(type, is_signed ? top_bit - 1 : ~std::uint64_t{0});
}

} // namespace

std::vector<Parameter> find_parameters(const std::vector<SourceFile>& files) {
    return ParameterFinder(files).take();
}

TextEdit edit_for(const Parameter& parameter, std::string_view value) {
    const auto constant = evaluate_constant(tokenize(value), Scalar::i64);
    const auto bits = constant ? bits_of(constant->value, parameter.type) : std::nullopt;
    if (!bits) {
        throw InputError("cannot set " + parameter.name + " to '" + std::string(value) +
                         "': it takes " + what_fits(parameter.type));
    }
    return {parameter.line.file, parameter.offset, parameter.length, literal_for(parameter, *bits)};
}

void set_parameter(std::vector<SourceFile>& files, std::string_view name, std::string_view value) {
    std::string names;
    for (const Parameter& parameter : find_parameters(files)) {
        if (parameter.name == name) {
            apply_edits(files, {edit_for(parameter, value)});
            return;
        }
        names += (names.empty() ? "" : ", ") + parameter.name;
    }
    throw InputError("there is no parameter '" + std::string(name) + "': " +
                     (names.empty() ? "the program has no numeric #define or global"
                                    : "the program has " + names));
}

} // namespace warpglass::source

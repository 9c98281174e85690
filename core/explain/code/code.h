// An outline of the learner's program: its functions, variables, calls and launches.
//
// It is read from tokens, with no preprocessor and no types, so it also works on a program that
// does not compile. What it cannot make out it leaves out, and its users then stay silent.
#pragma once

#include "core/base/source.h"
#include "core/source/tokens.h"

#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass::explain {

using source::Token;
using source::TokenKind;
using Tokens = std::span<const Token>;

struct CallSite {
    const Token* name = nullptr;
    std::vector<Tokens> arguments;
    Tokens whole; // from the name to the closing parenthesis
};

struct LaunchSite : CallSite {
    std::vector<Tokens> configuration; // at least the grid and the block
};

struct Function {
    const Token* name = nullptr;
    std::vector<Tokens> parameters;
    Tokens body; // with its braces
    bool is_kernel = false;
    bool on_device = false;
};

// A variable, a parameter, or a macro without parameters.
struct Declaration {
    const Token* name = nullptr;
    Tokens type;                 // without the declarator's `*`; empty for a macro
    Tokens value;                // after `=`, or between a constructor's brackets
    std::vector<Tokens> extents; // of an array
    const Function* function = nullptr;
    bool is_pointer = false;
    bool is_parameter = false;

    [[nodiscard]] bool is_macro() const { return type.empty(); }
};

class Code {
public:
    // The files must outlive it.
    explicit Code(const std::vector<SourceFile>& files);
    Code(const Code&) = delete;
    Code& operator=(const Code&) = delete;

    [[nodiscard]] const std::vector<SourceFile>& files() const { return files_; }
    // Of all files, one after the other.
    [[nodiscard]] Tokens tokens() const { return tokens_; }
    [[nodiscard]] const std::vector<Function>& functions() const { return functions_; }
    [[nodiscard]] const std::vector<Declaration>& declarations() const { return declarations_; }
    [[nodiscard]] const std::vector<CallSite>& calls() const { return calls_; }
    [[nodiscard]] const std::vector<LaunchSite>& launches() const { return launches_; }

    [[nodiscard]] SourceLine line_of(const Token& token) const;
    [[nodiscard]] bool covers(Tokens tokens, SourceLine line) const;
    [[nodiscard]] Tokens tokens_on(SourceLine line) const;

    // Each gives null if there is none.
    [[nodiscard]] const CallSite* call_at(SourceLine line, std::string_view name_prefix) const;
    [[nodiscard]] const LaunchSite* launch_at(SourceLine line) const;
    [[nodiscard]] const Function* function_around(const Token& token) const;
    [[nodiscard]] const Function* kernel_of(const LaunchSite& launch) const;
    [[nodiscard]] const Declaration* declaration_of(const Token& use) const;

    // What the name was last given before this use: by an assignment, or by its declaration.
    [[nodiscard]] Tokens value_of(const Token& use) const;
    // The expression itself, or the value of the one name that it is.
    [[nodiscard]] Tokens resolved(Tokens expression) const;
    // The expression, then the values of the names in it, and so on.
    [[nodiscard]] std::vector<Tokens> ingredients(Tokens expression) const;
    // Whether anything but its declaration may write to it.
    [[nodiscard]] bool changes(const Declaration& variable) const;

private:
    void read_macros(const SourceFile& file);
    void read_functions();
    void read_calls();
    void read_declarations();

    const std::vector<SourceFile>& files_;
    std::vector<Token> tokens_;
    std::vector<std::vector<Token>> macros_;
    std::vector<Function> functions_;
    std::vector<Declaration> declarations_;
    std::multimap<std::string_view, std::size_t> declared_;
    std::vector<CallSite> calls_;
    std::vector<LaunchSite> launches_;
};

[[nodiscard]] bool is_any(const Token& token, std::initializer_list<std::string_view> spellings);
[[nodiscard]] bool mentions(Tokens tokens, std::string_view spelling);
[[nodiscard]] bool holds(Tokens tokens, const Token& token);
// Whether the tokens are one pair of parentheses and what is in them.
[[nodiscard]] bool is_parenthesised(Tokens tokens);
// The tokens between the bracket at `open` and its partner.
[[nodiscard]] Tokens inside(Tokens tokens, std::size_t open);
// From `start` to the `;`, `,` or closing bracket that ends the expression there.
[[nodiscard]] Tokens expression_at(Tokens tokens, std::size_t start);
// The source of the tokens, on one line.
[[nodiscard]] std::string spelled(Tokens tokens);

} // namespace warpglass::explain

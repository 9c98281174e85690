// Just enough of C++'s declarations to read `static const unsigned n = 3, m[4];`.
#pragma once

#include "core/base/source.h"
#include "core/base/values.h"
#include "core/source/tokens.h"

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace warpglass::source {

struct Macro {
    Token name;
    bool takes_arguments = false;
    std::vector<Token> body;
};

// None if the token is no `#define`.
[[nodiscard]] std::optional<Macro> macro_defined_by(const Token& token);

struct Declarator {
    Token name;
    bool pointer = false;        // or a reference
    std::span<const Token> rest; // what follows the name: `[4]`, `= 3`
};

struct Declaration {
    std::set<std::string_view> specifiers; // const, static, __shared__ and the like
    std::string type;                      // "unsigned int", "std::size_t"
    std::vector<Declarator> declarators;   // none if this is no plain declaration
};

// Of a statement without its semicolon.
[[nodiscard]] Declaration read_declaration(std::span<const Token> statement);

// The scalar and vector types, also under the names that a program gives them.
class TypeNames {
public:
    explicit TypeNames(const std::vector<SourceFile>& files);

    [[nodiscard]] std::optional<ElementType> resolve(const std::string& spelling) const;

private:
    void add(std::string_view name, const std::string& meaning);
    void add_from_code(std::span<const Token> code);

    std::map<std::string, std::string> aliases_; // empty for a name with two meanings
};

// The statement that holds the token at `index`, without its semicolon.
[[nodiscard]] std::span<const Token> statement_around(std::span<const Token> code,
                                                      std::size_t index);

} // namespace warpglass::source

// Declarations of variables, parameters and registers.
#pragma once

#include "core/ptx/lexer.h"

#include <vector>

namespace warpglass::ptx {

[[nodiscard]] bool at_state_space(const Lexer& lexer);

// From the state space up to the name: ".shared .align 4 .b8". `bytes` is one element's size.
[[nodiscard]] Variable parse_specifiers(Lexer& lexer);

// The name, the array sizes and the initial value, of a variable with these specifiers.
[[nodiscard]] Variable parse_declarator(Lexer& lexer, Variable specifiers);

// A whole statement, which began at `begin`. It may declare several variables.
void parse_variables(Lexer& lexer, Linkage linkage, std::uint32_t begin,
                     std::vector<Variable>& into);

// Linkage::internal if none is given.
[[nodiscard]] Linkage parse_linkage(Lexer& lexer);

} // namespace warpglass::ptx

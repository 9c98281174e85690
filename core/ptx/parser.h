// From PTX text to a Module. Instructions are parsed by their shape alone, so unknown ones pass.
#pragma once

#include "core/base/errors.h"
#include "core/ptx/module.h"

#include <string>
#include <vector>

namespace warpglass::ptx {

// what() reads "PTX line 12, column 5: expected ';' but found '}'".
struct ParseError : InputError {
    ParseError(const std::string& message, std::uint32_t at_line, std::uint32_t at_column);

    std::uint32_t line;
    std::uint32_t column;
};

// Instructions are numbered from `first_id` in the order of the text. Throws ParseError.
[[nodiscard]] Module parse(std::string text, std::uint32_t first_id = 0);

// The modules of one program, with their instructions numbered on from one to the next.
[[nodiscard]] std::vector<Module> parse_program(std::vector<std::string> texts);

} // namespace warpglass::ptx

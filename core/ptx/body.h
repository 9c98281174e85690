// The body of a function.
#pragma once

#include "core/ptx/lexer.h"

namespace warpglass::ptx {

// At the opening brace. Adds to the module's locations, and numbers instructions from its end_id.
void parse_body(Lexer& lexer, Module& module, Function& function);

} // namespace warpglass::ptx

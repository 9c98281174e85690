// Printed text, held against what was expected.
#pragma once

#include "core/recording/recording.h"

#include <string_view>

namespace warpglass::expect {

// Line by line. Blanks only separate words, and a number with a fraction or an exponent may be off
// by the tolerance. A line that is missing or left over is wrong.
void compare_text(std::string_view actual, std::string_view expected, double tolerance,
                  Output& output);

// Two NaNs are close. The tolerance is relative, but absolute where 0 is expected.
[[nodiscard]] bool is_close(double actual, double expected, double tolerance);

} // namespace warpglass::expect

// Expected values from a typed formula.
#pragma once

#include "core/expect/expectation.h"

#include <cstdint>
#include <string>
#include <variant>

namespace warpglass::expect {

// The values for `i` from 0 to `count` - 1, or else why this run cannot give them. It computes in
// doubles, and then converts as an assignment to `type` would.
[[nodiscard]] std::variant<Values, std::string> evaluate_formula(const Formula& formula,
                                                                 const Recording& recording,
                                                                 Scalar type, std::uint64_t count);

} // namespace warpglass::expect

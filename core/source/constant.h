// The value of an expression made only of numbers, such as `1 << 20` or `-2.5f`, by C++'s rules.
#pragma once

#include "core/base/values.h"
#include "core/source/tokens.h"

#include <cstdint>
#include <optional>
#include <span>

namespace warpglass::source {

struct Constant {
    Scalar type = Scalar::i32;
    long double value = 0; // wide enough for every 64-bit integer
};

// None if it is anything else, or overflows. Integer literals are at least of `narrowest`.
[[nodiscard]] std::optional<Constant> evaluate_constant(std::span<const Token> tokens,
                                                        Scalar narrowest = Scalar::i32);

// None if the type cannot hold it. An integer type holds only whole numbers.
[[nodiscard]] std::optional<std::uint64_t> bits_of(long double value, Scalar type);

} // namespace warpglass::source

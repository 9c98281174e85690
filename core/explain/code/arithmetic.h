// Works out integer expressions of the source with C++'s own widths, to see where they overflow.
// No compiled form can tell this: by then a signed product looks like an unsigned one.
#pragma once

#include "core/explain/code/code.h"

#include <cstdint>
#include <functional>
#include <optional>

namespace warpglass::explain {

struct IntegerType {
    bool is_wide = false; // 64 bits, else 32
    bool is_signed = true;
};

struct Overflow {
    Tokens expression;
    std::int64_t exact = 0;
    std::int64_t wrapped = 0;
    bool is_signed = true;
};

struct Integer {
    std::int64_t value = 0;
    IntegerType type;
    std::optional<Overflow> overflow; // the first on the way to this value
};

// Gives the values that the source alone does not: a parameter's, or `blockIdx.x`. `name` is one
// token, or three for a member. It may also correct `from_source`.
using Bindings =
    std::function<std::optional<Integer>(Tokens name, std::optional<Integer> from_source)>;

// None unless every name in it has one known value.
[[nodiscard]] std::optional<Integer> evaluate(const Code& code, Tokens expression,
                                              const Bindings& bindings = {});

// The value as a variable of that type holds it. None if the type is no 32- or 64-bit integer.
[[nodiscard]] std::optional<Integer> stored_as(Tokens type, Integer value, Tokens expression);

// Of a scalar type, whatever its qualifiers.
[[nodiscard]] std::optional<std::size_t> size_of_type(Tokens type);

} // namespace warpglass::explain

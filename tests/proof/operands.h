// The types of the instruction table, and the values at which instructions tend to go wrong.
// The recorded results follow the order of these values: a change here needs a new recording.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace warpglass::proof {

// Of the register that holds the type: 1 for a predicate, and 16 for a byte.
[[nodiscard]] unsigned register_bits(const std::string& type);

// The most telling come first, as an instruction with several operands takes only the first few.
[[nodiscard]] std::vector<std::uint64_t> edge_values(const std::string& type);

// For f16, bf16, f32 and f64.
[[nodiscard]] double float_value(const std::string& type, std::uint64_t bits);

} // namespace warpglass::proof

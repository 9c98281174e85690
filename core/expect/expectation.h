// What a run's outputs should be, and the comparison.
#pragma once

#include "core/base/values.h"
#include "core/recording/recording.h"

#include <string>
#include <variant>
#include <vector>

namespace warpglass::expect {

struct PrintedText {
    std::string text;
};

// Of the index `i`, the parameters, and buffers as they were uploaded: `in[i] * in[i]`.
struct Formula {
    std::string text;
};

struct Expected {
    std::string name; // a buffer's source name, or the label of the printed text
    // A buffer may be longer than its Values (padding); the rest is not compared.
    std::variant<Values, PrintedText, Formula> value;
    double tolerance = 0; // relative, for floating types
    std::uint32_t columns = 0;
    bool hexadecimal = false;
};

// Throws InputError for a formula that does not parse.
[[nodiscard]] std::vector<Output> compare(const Recording& recording,
                                          const std::vector<Expected>& expected);

} // namespace warpglass::expect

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
    double tolerance = 0; // relative, for floating types; absolute where 0 is expected
    std::uint32_t columns = 0;
    bool hexadecimal = false;
};

// Throws InputError if it does not parse. Its names can only be checked against a run.
void check_formula(const Formula& formula);

// Nothing if the program did not compile. Throws InputError for a formula that does not parse.
[[nodiscard]] std::vector<Output> compare(const Recording& recording,
                                          const std::vector<Expected>& expected);

} // namespace warpglass::expect

// The numbers at file scope that a control or --set may change. The source is the single truth:
// setting a parameter rewrites its literal.
#pragma once

#include "core/base/source.h"
#include "core/base/values.h"

#include <string>
#include <string_view>
#include <vector>

namespace warpglass::source {

struct Parameter {
    std::string name;
    SourceLine line;
    std::size_t offset = 0; // of the whole value in its file: `-3`, `2.5f`, `1 << 20`
    std::size_t length = 0;
    Scalar type = Scalar::i32;
    std::uint64_t bits = 0; // the value, as `type` holds it
    // A non-const, non-static host global outside any namespace: a new value needs no recompile.
    bool live = false;
    bool typed_by_literal = false; // a macro or `auto`: a new value needs the suffix of its type

    [[nodiscard]] double number() const { return to_double(type, bits); }
    [[nodiscard]] std::string text() const { return value_text(type, bits); }
};

// In the order of the source. A name that is defined twice is left out: which one counts is the
// preprocessor's secret.
[[nodiscard]] std::vector<Parameter> find_parameters(const std::vector<SourceFile>& files);

// Throws InputError if `value` is no number, or does not fit the type.
[[nodiscard]] TextEdit edit_for(const Parameter& parameter, std::string_view value);

// Throws InputError too if there is no such parameter, naming those that there are.
void set_parameter(std::vector<SourceFile>& files, std::string_view name, std::string_view value);

} // namespace warpglass::source

#include "core/expect/expectation.h"

#include "core/expect/buffers.h"
#include "core/expect/formula.h"
#include "core/expect/printed_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

namespace warpglass::expect {
namespace {

// Not through doubles, which cannot tell large 64-bit integers apart.
bool same_integer(const Values& actual, const Values& expected, std::size_t index) {
    if (size_of(actual.type) < 8 || size_of(expected.type) < 8) {
        return actual.number(index) == expected.number(index);
    }
    return actual.bits(index) == expected.bits(index) &&
           (actual.number(index) < 0) == (expected.number(index) < 0);
}

std::vector<std::uint64_t> wrong_indices_of(const Output& output, double tolerance) {
    const Values& actual = output.actual;
    const Values& expected = output.expected;
    std::vector<std::uint64_t> wrong;
    if (actual == expected) {
        return wrong;
    }
    const bool exact = !is_floating(actual.type) && !is_floating(expected.type);
    const std::size_t present = actual.size();
    for (std::uint64_t index = 0; index < output.count; ++index) {
        const bool right = index < present && (exact ? same_integer(actual, expected, index)
                                                     : is_close(actual.number(index),
                                                                expected.number(index), tolerance));
        if (!right) {
            wrong.push_back(index);
        }
    }
    return wrong;
}

void keep_first(Values& values, std::uint64_t count) {
    values.bytes.resize(std::min<std::uint64_t>(values.size(), count) * size_of(values.type));
}

// What could not be compared must never pass as right.
void fail_all(Output& output, std::uint64_t count, std::string remark) {
    output.count = count;
    output.wrong_indices.resize(count);
    std::iota(output.wrong_indices.begin(), output.wrong_indices.end(), 0);
    output.remark = std::move(remark);
}

std::string missing_buffer_remark(const Recording& recording, const std::string& name) {
    constexpr std::size_t most_named = 8;
    std::string names;
    std::size_t named = 0;
    for (const Buffer& buffer : recording.buffers) {
        if (buffer.kind != BufferKind::shared && !buffer.library_owned && named++ < most_named) {
            names += fmt::format("{}`{}`", names.empty() ? "" : ", ", buffer.name);
        }
    }
    return fmt::format("This run has no buffer named `{}`{}{}.", name,
                       names.empty() ? "" : "; it has ", names);
}

// `output.expected` is set already.
void compare_buffer(const Buffer& buffer, const Expected& expected, Output& output) {
    const std::uint64_t held = scalars_in(buffer);
    output.count = output.expected.size();
    keep_first(output.actual, output.count);
    const std::uint64_t recorded = output.actual.size();
    if (held < output.count) {
        output.remark = fmt::format("`{}` has room for {} of the {} expected values.", buffer.name,
                                    held, output.count);
    } else if (recorded == 0 && output.count > 0) {
        output.remark = fmt::format("The contents of `{}` were not recorded.", buffer.name);
    } else if (recorded < output.count) {
        output.remark = fmt::format("Only the first {} of {} values were recorded and compared.",
                                    recorded, output.count);
        output.count = recorded;
        keep_first(output.expected, recorded);
    } else if (buffer.name != expected.name) {
        output.remark = fmt::format("`{}` stands in for `{}`.", buffer.name, expected.name);
    }
    output.wrong_indices = wrong_indices_of(output, expected.tolerance);
}

void compare_with_values(const Recording& recording, const Expected& expected,
                         const std::vector<Expected>& all, Output& output) {
    output.expected = std::get<Values>(expected.value);
    output.buffer = buffer_named(recording, expected.name);
    if (!output.buffer) {
        output.buffer = only_buffer_fitting(recording, output.expected, all);
    }
    if (!output.buffer) {
        fail_all(output, output.expected.size(), missing_buffer_remark(recording, expected.name));
        return;
    }
    const Buffer& buffer = recording.buffers[*output.buffer];
    output.actual = values_in(buffer, buffer.contents);
    compare_buffer(buffer, expected, output);
}

void compare_with_formula(const Recording& recording, const Expected& expected, Output& output) {
    const auto& formula = std::get<Formula>(expected.value);
    check_formula(formula);
    output.buffer = buffer_named(recording, expected.name);
    if (!output.buffer) {
        fail_all(output, 1, missing_buffer_remark(recording, expected.name));
        return;
    }
    const Buffer& buffer = recording.buffers[*output.buffer];
    output.actual = values_in(buffer, buffer.contents);
    const std::uint64_t count = std::max<std::uint64_t>(output.actual.size(), 1);
    auto result = evaluate_formula(formula, recording, buffer.element.scalar, count);
    if (auto* reason = std::get_if<std::string>(&result)) {
        fail_all(output, count, std::move(*reason));
        return;
    }
    output.expected = std::move(std::get<Values>(result));
    compare_buffer(buffer, expected, output);
    if (output.remark.empty() && count < scalars_in(buffer)) {
        output.remark = fmt::format("Only the first {} values were recorded and compared.", count);
    }
}

} // namespace

std::vector<Output> compare(const Recording& recording, const std::vector<Expected>& expected) {
    std::vector<Output> outputs;
    if (recording.status == Status::compile_error) {
        return outputs;
    }
    for (const Expected& one : expected) {
        Output& output = outputs.emplace_back();
        output.name = one.name;
        output.columns = one.columns;
        output.hexadecimal = one.hexadecimal;
        if (const auto* printed = std::get_if<PrintedText>(&one.value)) {
            compare_text(recording.standard_output, printed->text, one.tolerance, output);
        } else if (std::holds_alternative<Formula>(one.value)) {
            compare_with_formula(recording, one, output);
        } else {
            compare_with_values(recording, one, expected, output);
        }
    }
    return outputs;
}

} // namespace warpglass::expect

// muparser does the arithmetic. It has no arrays, so each `name[...]` becomes a call of a function
// that reads that buffer.
#include "core/expect/formula.h"

#include "core/base/errors.h"
#include "core/expect/buffers.h"
#include "core/source/constant.h"
#include "core/source/parameters.h"
#include "core/source/tokens.h"

#include <fmt/core.h>
#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

namespace warpglass::expect {
namespace {

// Past this, a double skips whole numbers.
constexpr double largest_exact_integer = 9007199254740992.0;

// 0 outside the buffer, as the border of a stencil usually has it.
double element_at(void* buffer, double index) {
    const Values& values = *static_cast<const Values*>(buffer);
    const bool inside = index >= 0 && index < static_cast<double>(values.size());
    return inside ? values.number(static_cast<std::size_t>(index)) : 0;
}

class Evaluator {
public:
    explicit Evaluator(const Formula& formula) {
        using Unary = double (*)(double);
        using Binary = double (*)(double, double);
        parser_.DefineFun("floor", Unary{std::floor});
        parser_.DefineFun("ceil", Unary{std::ceil});
        parser_.DefineFun("trunc", Unary{std::trunc});
        parser_.DefineFun("pow", Binary{std::pow});
        parser_.DefineOprtChars("%");
        parser_.DefineOprt("%", Binary{std::fmod}, mu::prMUL_DIV);
        parser_.DefineVar("i", &index_);
        try {
            parser_.SetExpr(translate(source::code_tokens(formula.text)));
            parser_.Eval();
            if (parser_.GetNumResults() != 1) {
                throw mu::ParserError("It has more than one value");
            }
        } catch (const mu::ParserError& error) {
            // Its positions are those of the translated text.
            const std::string& reason = error.GetMsg();
            throw InputError(fmt::format("cannot read the formula '{}': {}", formula.text,
                                         reason.substr(0, reason.find(" at position"))));
        }
    }

    // Gives what the run lacks, or nothing.
    std::string bind(const Recording& recording) {
        const auto parameters = source::find_parameters(recording.sources);
        for (auto& [name, number] : numbers_) {
            const auto found = std::ranges::find(parameters, name, &source::Parameter::name);
            if (found == parameters.end()) {
                return fmt::format("The formula uses `{}`, which is no parameter.", name);
            }
            number = found->number();
        }
        for (auto& [name, values] : arrays_) {
            const auto id = buffer_named(recording, name);
            if (!id) {
                return fmt::format("The formula reads `{}`, which is no buffer of this run.", name);
            }
            const Buffer& buffer = recording.buffers[*id];
            if (buffer.uploaded.size() < buffer.bytes) {
                return fmt::format("The formula reads `{}`, whose input was not recorded.", name);
            }
            values = values_in(buffer, buffer.uploaded);
        }
        return {};
    }

    double at(std::uint64_t index) {
        index_ = static_cast<double>(index);
        return parser_.Eval();
    }

private:
    std::string translate(const std::vector<source::Token>& tokens) {
        std::string text;
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            const source::Token& token = tokens[at];
            const std::string_view next = at + 1 < tokens.size() ? tokens[at + 1].text : "";
            if (token.kind == source::TokenKind::identifier) {
                text += translate_name(std::string(token.text), next);
            } else if (const auto literal = source::evaluate_constant({&token, 1})) {
                text += fmt::format("{} ", static_cast<double>(literal->value));
            } else if (token.is("=") || token.is("^") || token.is("<<") || token.is(">>")) {
                throw mu::ParserError(fmt::format("There is no operator {}", token.text));
            } else {
                text.append(token.is("[") ? "(" : (token.is("]") ? ")" : token.text)).append(" ");
            }
        }
        return text;
    }

    // The learner's names get a prefix, so that a parameter may be called `sum` or `max`.
    std::string translate_name(const std::string& name, std::string_view next) {
        if (next == "[") {
            parser_.DefineFunUserData("array_" + name, element_at, &arrays_[name], false);
            return "array_" + name;
        }
        if (next == "(") {
            const bool float_version = name.ends_with('f'); // sqrtf
            return name.substr(0, name.size() - (float_version ? 1 : 0));
        }
        if (name == "i") {
            return "i ";
        }
        parser_.DefineVar("number_" + name, &numbers_[name]);
        return "number_" + name + " ";
    }

    mu::Parser parser_;
    double index_ = 0;
    std::map<std::string, double> numbers_;
    std::map<std::string, Values> arrays_;
};

template <typename Number> void append_number(Values& values, Number number) {
    const std::size_t end = values.bytes.size();
    values.bytes.resize(end + size_of(values.type));
    std::memcpy(&values.bytes[end], &number, size_of(values.type));
}

} // namespace

void check_formula(const Formula& formula) {
    const Evaluator parsed(formula);
}

std::variant<Values, std::string> evaluate_formula(const Formula& formula,
                                                   const Recording& recording, Scalar type,
                                                   std::uint64_t count) {
    Evaluator evaluator(formula);
    if (std::string lack = evaluator.bind(recording); !lack.empty()) {
        return lack;
    }
    Values values{is_floating(type) && type != Scalar::f64 ? Scalar::f32 : type, {}};
    for (std::uint64_t index = 0; index < count; ++index) {
        const double value = evaluator.at(index);
        if (values.type == Scalar::f64) {
            append_number(values, value);
        } else if (values.type == Scalar::f32) {
            append_number(values, static_cast<float>(value));
        } else if (const auto bits = source::bits_of(std::trunc(value), type);
                   bits && std::abs(value) < largest_exact_integer) {
            append_number(values, *bits);
        } else if (size_of(type) < 8 && std::isfinite(value)) {
            // The buffer's type overflows, so what it holds must count as wrong.
            return evaluate_formula(formula, recording, Scalar::i64, count);
        } else {
            return fmt::format("At i = {} the formula gives {}, which is no exact integer here.",
                               index, value);
        }
    }
    return values;
}

} // namespace warpglass::expect

#include "core/explain/code/arithmetic.h"

#include "core/base/values.h"
#include "core/source/constant.h"

#include <algorithm>

namespace warpglass::explain {
namespace {

// Bounds the work on definitions that refer to each other.
constexpr int most_evaluation_steps = 500;

std::optional<Scalar> scalar_of_type(Tokens type) {
    std::string spelling;
    for (const Token& token : type) {
        if (!is_any(token, {"const", "constexpr", "static", "volatile", "std", "::"})) {
            spelling.append(spelling.empty() ? "" : " ").append(token.text);
        }
    }
    return scalar_named(spelling);
}

Integer fitted(std::int64_t exact, IntegerType type, Tokens expression,
               std::optional<Overflow> earlier) {
    const std::int64_t narrow = type.is_signed ? std::int64_t{static_cast<std::int32_t>(exact)}
                                               : std::int64_t{static_cast<std::uint32_t>(exact)};
    const std::int64_t value = type.is_wide ? exact : narrow;
    if (value != exact && !earlier) {
        earlier = Overflow{expression, exact, value, type.is_signed};
    }
    return {value, type, earlier};
}

std::optional<Integer> integer_literal(Tokens number) {
    const std::optional<source::Constant> literal = source::evaluate_constant(number);
    if (!literal || is_floating(literal->type) || !source::bits_of(literal->value, Scalar::i64)) {
        return std::nullopt;
    }
    return Integer{
        static_cast<std::int64_t>(literal->value),
        {.is_wide = size_of(literal->type) == 8, .is_signed = is_signed_integer(literal->type)}};
}

std::optional<std::int64_t> exact_result(const Token& sign, std::int64_t left, std::int64_t right) {
    std::int64_t result = 0;
    bool failed = false;
    if (sign.is("+")) {
        failed = __builtin_add_overflow(left, right, &result);
    } else if (sign.is("-")) {
        failed = __builtin_sub_overflow(left, right, &result);
    } else if (sign.is("*")) {
        failed = __builtin_mul_overflow(left, right, &result);
    } else if (is_any(sign, {"/", "%"})) {
        failed = right <= 0;
        result = failed ? 0 : (sign.is("/") ? left / right : left % right);
    } else if (right < 0 || right > 62) {
        failed = true;
    } else if (sign.is("<<")) {
        failed = __builtin_mul_overflow(left, std::int64_t{1} << right, &result);
    } else {
        result = left >> right;
    }
    return failed ? std::nullopt : std::optional(result);
}

IntegerType common_type(IntegerType left, IntegerType right) {
    if (left.is_wide != right.is_wide) {
        return left.is_wide ? left : right;
    }
    return {left.is_wide, left.is_signed && right.is_signed};
}

// The operator outside all brackets that is applied last, or 0.
std::size_t last_operator(Tokens tokens) {
    std::size_t found = 0;
    int loosest = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const int looseness = is_any(tokens[at], {"*", "/", "%"}) ? 1
                              : is_any(tokens[at], {"+", "-"})    ? 2
                              : is_any(tokens[at], {"<<", ">>"})  ? 3
                                                                  : 0;
        if (is_any(tokens[at], {"(", "["})) {
            at = source::closing_bracket(tokens, at);
        } else if (looseness > 0 && looseness >= loosest && at > 0) {
            found = at;
            loosest = looseness;
        }
    }
    return found;
}

class Evaluator {
public:
    Evaluator(const Code& code, const Bindings& bindings) : code_(code), bindings_(bindings) {}

    std::optional<Integer> value(Tokens tokens) {
        if (tokens.empty() || ++steps_ > most_evaluation_steps) {
            return std::nullopt;
        }
        const std::size_t at = last_operator(tokens);
        if (at == 0) {
            return operand(tokens);
        }
        const auto left = value(tokens.first(at));
        const auto right = left ? value(tokens.subspan(at + 1)) : std::nullopt;
        const auto exact =
            right ? exact_result(tokens[at], left->value, right->value) : std::nullopt;
        if (!exact) {
            return std::nullopt;
        }
        const IntegerType type =
            is_any(tokens[at], {"<<", ">>"}) ? left->type : common_type(left->type, right->type);
        return fitted(*exact, type, tokens, left->overflow ? left->overflow : right->overflow);
    }

private:
    std::optional<Integer> operand(Tokens tokens) {
        if (is_parenthesised(tokens)) {
            return value(inside(tokens, 0));
        }
        if (tokens.size() == 1 && tokens[0].kind == TokenKind::number) {
            return integer_literal(tokens.first(1));
        }
        if (tokens.size() == 1 || (tokens.size() == 3 && tokens[1].is("."))) {
            const auto from_source = tokens.size() == 1 ? variable(tokens[0]) : std::nullopt;
            return bindings_ ? bindings_(tokens, from_source) : from_source;
        }
        if (tokens[0].is("sizeof") && is_parenthesised(tokens.subspan(1))) {
            const auto size = size_of_type(inside(tokens, 1));
            return size ? std::optional(Integer{static_cast<std::int64_t>(*size), {true, false}})
                        : std::nullopt;
        }
        return cast(tokens);
    }

    // `(T)x`, `T(x)` or `static_cast<T>(x)`.
    std::optional<Integer> cast(Tokens tokens) {
        const auto open =
            static_cast<std::size_t>(std::ranges::find(tokens, "(", &Token::text) - tokens.begin());
        Tokens type = open == 0 ? inside(tokens, 0) : tokens.first(open);
        const Tokens rest =
            tokens.subspan(std::min(open == 0 ? type.size() + 2 : open, tokens.size()));
        if (type.size() > 3 && type[0].is("static_cast")) {
            type = type.subspan(2, type.size() - 3);
        }
        const auto operand = scalar_of_type(type) ? value(rest) : std::nullopt;
        return operand ? stored_as(type, *operand, tokens) : std::nullopt;
    }

    std::optional<Integer> variable(const Token& use) {
        const Declaration* declaration = code_.declaration_of(use);
        if (declaration == nullptr || declaration->is_pointer || code_.changes(*declaration)) {
            return std::nullopt;
        }
        const auto initial = value(declaration->value);
        if (!initial || declaration->is_macro() || mentions(declaration->type, "auto")) {
            return initial;
        }
        return stored_as(declaration->type, *initial, declaration->value);
    }

    const Code& code_;
    const Bindings& bindings_;
    int steps_ = 0;
};

} // namespace

std::optional<Integer> evaluate(const Code& code, Tokens expression, const Bindings& bindings) {
    return Evaluator(code, bindings).value(expression);
}

std::optional<Integer> stored_as(Tokens type, Integer value, Tokens expression) {
    const auto scalar = scalar_of_type(type);
    if (!scalar || is_floating(*scalar) || size_of(*scalar) < sizeof(std::int32_t)) {
        return std::nullopt;
    }
    return fitted(value.value,
                  {size_of(*scalar) == sizeof(std::int64_t), is_signed_integer(*scalar)},
                  expression, value.overflow);
}

std::optional<std::size_t> size_of_type(Tokens type) {
    const auto scalar = scalar_of_type(type);
    return scalar ? std::optional(size_of(*scalar)) : std::nullopt;
}

} // namespace warpglass::explain

#include "core/source/constant.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <charconv>
#include <cmath>
#include <string>

namespace warpglass::source {
namespace {

// Deeper brackets than these are nobody's parameter, and would only use up the stack.
constexpr std::size_t most_constant_tokens = 64;

template <typename Number, typename... Base>
std::optional<Number> parse_all(std::string_view text, Base... base) {
    Number number{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number, base...);
    return error == std::errc{} && end == text.end() ? std::optional{number} : std::nullopt;
}

std::optional<Constant> floating_literal(std::string_view text) {
    if (text.ends_with('f')) {
        const auto value = parse_all<float>(text.substr(0, text.size() - 1));
        return value ? std::optional{Constant{Scalar::f32, *value}} : std::nullopt;
    }
    const auto value = parse_all<double>(text);
    return value ? std::optional{Constant{Scalar::f64, *value}} : std::nullopt;
}

std::optional<Constant> integer_literal(std::string_view text, Scalar narrowest) {
    const std::size_t digits_end = text.find_last_not_of("ul") + 1;
    const bool is_unsigned = text.find('u', digits_end) != std::string_view::npos;
    const bool is_long = text.find('l', digits_end) != std::string_view::npos;
    text = text.substr(0, digits_end);
    int base = text.starts_with('0') ? 8 : 10;
    if (text.starts_with("0x") || text.starts_with("0b")) {
        base = text[1] == 'x' ? 16 : 2;
        text.remove_prefix(2);
    }
    const auto digits = parse_all<std::uint64_t>(text, base);
    if (!digits) {
        return std::nullopt;
    }
    const auto value = static_cast<long double>(*digits);
    for (const Scalar type : {Scalar::i32, Scalar::u32, Scalar::i64}) {
        const bool allowed = is_signed_integer(type) ? !is_unsigned : is_unsigned || base != 10;
        if (allowed && type >= narrowest && (!is_long || size_of(type) == 8) &&
            bits_of(value, type)) {
            return Constant{type, value};
        }
    }
    return Constant{Scalar::u64, value};
}

std::optional<Constant> literal_value(std::string_view spelling, Scalar narrowest) {
    std::string text;
    for (const unsigned char c : spelling) {
        if (c != '\'') {
            text += static_cast<char>(std::tolower(c));
        }
    }
    const bool floating = !text.starts_with("0x") && text.find_first_of(".e") != std::string::npos;
    return floating ? floating_literal(text) : integer_literal(text, narrowest);
}

// C++'s usual arithmetic conversions.
Scalar common_type(Scalar left, Scalar right) {
    static constexpr std::array ranks{Scalar::i32, Scalar::u32, Scalar::i64,
                                      Scalar::u64, Scalar::f32, Scalar::f64};
    return *std::max(std::ranges::find(ranks, left), std::ranges::find(ranks, right));
}

std::optional<Constant> held_as(long double value, Scalar type) {
    const auto bits = bits_of(value, type);
    if (!bits) {
        return std::nullopt;
    }
    return Constant{type, is_floating(type) ? to_double(type, *bits) : value};
}

std::optional<Constant> combine(const Constant& left, const Token& mark, const Constant& right) {
    const Scalar type = common_type(left.type, right.type);
    if (mark.is("<<")) {
        const bool valid = !is_floating(type) && right.value >= 0 && right.value < 64;
        return valid ? held_as(std::ldexp(left.value, static_cast<int>(right.value)), left.type)
                     : std::nullopt;
    }
    if (mark.is("/")) {
        const long double quotient = left.value / right.value;
        return held_as(is_floating(type) ? quotient : std::trunc(quotient), type);
    }
    if (mark.is("*")) {
        return held_as(left.value * right.value, type);
    }
    return held_as(mark.is("+") ? left.value + right.value : left.value - right.value, type);
}

// 0 for what is no binary operator of ours.
int precedence_of(const Token& mark) {
    if (mark.is("*") || mark.is("/")) {
        return 3;
    }
    if (mark.is("+") || mark.is("-")) {
        return 2;
    }
    return mark.is("<<") ? 1 : 0;
}

class ConstantParser {
public:
    ConstantParser(std::span<const Token> tokens, Scalar narrowest)
        : rest_(tokens), narrowest_(narrowest) {}

    std::optional<Constant> whole() {
        const auto value = expression(1);
        return rest_.empty() ? value : std::nullopt;
    }

private:
    const Token& take() {
        const Token& token = rest_.front();
        rest_ = rest_.subspan(1);
        return token;
    }

    std::optional<Constant> expression(int weakest) {
        auto left = operand();
        while (left && !rest_.empty() && precedence_of(rest_.front()) >= weakest) {
            const Token& mark = take();
            const auto right = expression(precedence_of(mark) + 1);
            left = right ? combine(*left, mark, *right) : std::nullopt;
        }
        return left;
    }

    std::optional<Constant> operand() {
        if (rest_.empty()) {
            return std::nullopt;
        }
        const Token& token = take();
        if (token.is("(")) {
            const auto inner = expression(1);
            return !rest_.empty() && take().is(")") ? inner : std::nullopt;
        }
        if (token.is("-") || token.is("+")) {
            const auto inner = operand();
            return inner && token.is("-") ? held_as(-inner->value, inner->type) : inner;
        }
        return token.kind == TokenKind::number ? literal_value(token.text, narrowest_)
                                               : std::nullopt;
    }

    std::span<const Token> rest_;
    Scalar narrowest_;
};

} // namespace

std::optional<Constant> evaluate_constant(std::span<const Token> tokens, Scalar narrowest) {
    return tokens.size() > most_constant_tokens ? std::nullopt
                                                : ConstantParser(tokens, narrowest).whole();
}

std::optional<std::uint64_t> bits_of(long double value, Scalar type) {
    if (is_floating(type)) {
        const std::uint64_t bits = type == Scalar::f32
                                       ? std::bit_cast<std::uint32_t>(static_cast<float>(value))
                                       : std::bit_cast<std::uint64_t>(static_cast<double>(value));
        const bool held = size_of(type) >= 4 && std::isfinite(to_double(type, bits));
        return held ? std::optional{bits} : std::nullopt;
    }
    const int width = static_cast<int>(8 * size_of(type));
    const long double past = std::ldexp(1.0L, is_signed_integer(type) ? width - 1 : width);
    const long double least = is_signed_integer(type) ? -past : 0;
    if (value != std::trunc(value) || value < least || value >= past) {
        return std::nullopt;
    }
    const auto bits = value < 0 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                                : static_cast<std::uint64_t>(value);
    return bits & (~std::uint64_t{0} >> (64 - width));
}

} // namespace warpglass::source

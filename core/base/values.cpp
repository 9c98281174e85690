#include "core/base/values.h"

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>

namespace warpglass {
namespace {

std::int64_t sign_extended(Scalar type, std::uint64_t bits) {
    const auto spare = static_cast<unsigned>(64 - 8 * size_of(type));
    return static_cast<std::int64_t>(bits << spare) >> spare;
}

std::uint64_t zero_extended(Scalar type, std::uint64_t bits) {
    const auto spare = static_cast<unsigned>(64 - 8 * size_of(type));
    return bits << spare >> spare;
}

double half_value(std::uint64_t bits) {
    const int exponent = static_cast<int>(bits >> 10U & 31U);
    const auto fraction = static_cast<double>(bits & 1023U);
    double magnitude = std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
    if (exponent == 31) {
        magnitude = fraction == 0 ? std::numeric_limits<double>::infinity() : std::nan("");
    }
    return (bits & 0x8000U) != 0 ? -magnitude : magnitude;
}

template <typename Float> std::string shortest_text(Float value) {
    if (std::isnan(value)) {
        return "nan";
    }
    // Whole numbers read better in full: 1000000, not 1e+06.
    const bool whole = std::abs(value) < Float{1e15F} && value == std::floor(value);
    std::array<char, 40> text{};
    const auto end = whole
                         ? std::to_chars(text.begin(), text.end(), value, std::chars_format::fixed)
                         : std::to_chars(text.begin(), text.end(), value);
    return {text.data(), end.ptr};
}

} // namespace

std::size_t size_of(Scalar type) {
    static constexpr std::array<std::size_t, 12> sizes{1, 1, 2, 2, 4, 4, 8, 8, 2, 2, 4, 8};
    return sizes.at(static_cast<std::size_t>(type));
}

bool is_floating(Scalar type) {
    return type >= Scalar::f16;
}

bool is_signed_integer(Scalar type) {
    return type == Scalar::i8 || type == Scalar::i16 || type == Scalar::i32 || type == Scalar::i64;
}

std::optional<Scalar> scalar_named(std::string_view spelling) {
    using enum Scalar;
    // clang-format off
    static const std::map<std::string_view, Scalar> scalars{
        {"bool", u8}, {"unsigned char", u8}, {"uint8_t", u8},
        {"char", i8}, {"signed char", i8}, {"int8_t", i8},
        {"unsigned short", u16}, {"unsigned short int", u16}, {"uint16_t", u16},
        {"short", i16}, {"short int", i16}, {"int16_t", i16},
        {"unsigned", u32}, {"unsigned int", u32}, {"uint", u32}, {"uint32_t", u32},
        {"int", i32}, {"signed", i32}, {"signed int", i32}, {"int32_t", i32},
        {"unsigned long", u64}, {"unsigned long int", u64}, {"unsigned long long", u64},
        {"unsigned long long int", u64}, {"size_t", u64}, {"uint64_t", u64},
        {"long", i64}, {"long int", i64}, {"long long", i64}, {"long long int", i64},
        {"int64_t", i64}, {"ptrdiff_t", i64},
        {"half", f16}, {"__half", f16}, {"nv_bfloat16", bf16}, {"__nv_bfloat16", bf16},
        {"float", f32}, {"double", f64}};
    // clang-format on
    if (spelling.starts_with("std::")) {
        spelling.remove_prefix(5);
    }
    const auto found = scalars.find(spelling);
    return found == scalars.end() ? std::nullopt : std::optional{found->second};
}

double to_double(Scalar type, std::uint64_t bits) {
    switch (type) {
    case Scalar::f16:
        return half_value(bits);
    case Scalar::bf16:
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16U));
    case Scalar::f32:
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    case Scalar::f64:
        return std::bit_cast<double>(bits);
    default:
        return is_signed_integer(type) ? static_cast<double>(sign_extended(type, bits))
                                       : static_cast<double>(zero_extended(type, bits));
    }
}

std::string value_text(Scalar type, std::uint64_t bits) {
    if (type == Scalar::f64) {
        return shortest_text(to_double(type, bits));
    }
    if (is_floating(type)) {
        return shortest_text(static_cast<float>(to_double(type, bits)));
    }
    return is_signed_integer(type) ? std::to_string(sign_extended(type, bits))
                                   : std::to_string(zero_extended(type, bits));
}

std::uint64_t Values::bits(std::size_t index) const {
    const std::size_t width = size_of(type);
    std::uint64_t result = 0;
    if (index < size()) {
        std::memcpy(&result, bytes.data() + index * width, width);
    }
    return result;
}

} // namespace warpglass

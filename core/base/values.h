// Typed views of raw memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

using Bytes = std::vector<std::uint8_t>;

enum class Scalar : std::uint8_t { u8, i8, u16, i16, u32, i32, u64, i64, f16, bf16, f32, f64 };

[[nodiscard]] std::size_t size_of(Scalar type);
[[nodiscard]] bool is_floating(Scalar type);
[[nodiscard]] bool is_signed_integer(Scalar type);
// The scalar for a C++ spelling such as "unsigned long long", "uint8_t" or "float".
[[nodiscard]] std::optional<Scalar> scalar_named(std::string_view spelling);

// What a buffer is an array of. A struct is shown as the scalar that all its members share, or else
// as words or bytes.
struct ElementType {
    std::string name = "byte"; // as the source spells it
    std::uint32_t size = 1;    // sizeof the whole element
    Scalar scalar = Scalar::u8;

    bool operator==(const ElementType&) const = default;
};

// `bits` holds the value in its low bytes.
[[nodiscard]] double to_double(Scalar type, std::uint64_t bits);
// The shortest text that reads back as the same value; "nan", "inf" and "-inf" for the rest.
[[nodiscard]] std::string value_text(Scalar type, std::uint64_t bits);

struct Values {
    Scalar type = Scalar::u8;
    Bytes bytes;

    [[nodiscard]] std::size_t size() const { return bytes.size() / size_of(type); }
    [[nodiscard]] std::uint64_t bits(std::size_t index) const;
    [[nodiscard]] double number(std::size_t index) const { return to_double(type, bits(index)); }
    [[nodiscard]] std::string text(std::size_t index) const {
        return value_text(type, bits(index));
    }

    bool operator==(const Values&) const = default;
};

} // namespace warpglass

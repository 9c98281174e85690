// PTX's fundamental types and state spaces.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warpglass::ptx {

// clang-format off
enum class Type : std::uint8_t {
    none, pred,
    b8, b16, b32, b64, b128,
    u8, u16, u32, u64,
    s8, s16, s32, s64,
    f16, f16x2, bf16, bf16x2, f32, f64,
    opaque, // textures, surfaces and samplers
};
// clang-format on

enum class StateSpace : std::uint8_t { reg, param, local, shared, global, constant };

// Both take the name without its dot.
[[nodiscard]] Type type_named(std::string_view name);
[[nodiscard]] std::optional<StateSpace> space_named(std::string_view name);

[[nodiscard]] std::string_view name_of(Type type);
// In bytes; a predicate counts as 1.
[[nodiscard]] unsigned size_of(Type type);

[[nodiscard]] constexpr bool is_signed(Type type) {
    return type >= Type::s8 && type <= Type::s64;
}
[[nodiscard]] constexpr bool is_float(Type type) {
    return type >= Type::f16 && type <= Type::f64;
}

} // namespace warpglass::ptx

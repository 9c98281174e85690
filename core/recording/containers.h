// The shapes of value that a serialiser over schema.h has to tell apart.
#pragma once

#include <map>
#include <optional>
#include <type_traits>
#include <vector>

namespace warpglass {

template <typename T> inline constexpr bool is_optional = false;
template <typename T> inline constexpr bool is_optional<std::optional<T>> = true;

template <typename T> inline constexpr bool is_map = false;
template <typename K, typename V> inline constexpr bool is_map<std::map<K, V>> = true;

template <typename T> inline constexpr bool is_vector = false;
template <typename T> inline constexpr bool is_vector<std::vector<T>> = true;

// Its elements can be stored as their bytes.
template <typename T> inline constexpr bool is_plain_vector = false;
template <typename T>
inline constexpr bool is_plain_vector<std::vector<T>> = std::is_trivially_copyable_v<T>;

} // namespace warpglass

// The simulated address space. Its fixed parts lie where neither Linux nor AddressSanitizer puts
// anything, so they are the same in every run, and the host crashes if it follows them.
#pragma once

#include "core/recording/buffer.h"

namespace warpglass::sim {

inline constexpr std::uint64_t window_bytes = std::uint64_t{1} << 32U;
inline constexpr Address code_window = 0x1f00'0000'0000;
inline constexpr Address shared_window = code_window + window_bytes;
inline constexpr Address local_window = shared_window + window_bytes;
inline constexpr Address first_global_address = 0x2000'0000'0000;
inline constexpr Address last_global_address = 0x5000'0000'0000;

// Shared array i starts at (i + 1) * shared_spacing, and owns the strays within half of that.
inline constexpr std::uint32_t shared_spacing = 1U << 20U;

// A thread's stack grows up from here. Strays within `local_reach` of it do not fault.
inline constexpr std::uint64_t local_reach = 1U << 20U;
inline constexpr Address stack_base = local_window + local_reach;

[[nodiscard]] constexpr bool in_window(Address address, Address window) {
    return address - window < window_bytes;
}

[[nodiscard]] constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
    return (value + step - 1) / step * step;
}

} // namespace warpglass::sim

// The handlers that the decoder uses by itself, outside the table of instructions.
#pragma once

#include "core/sim/decode/builder.h"

namespace warpglass::sim {

// Bits of a branch's `mode`. Its `immediate` is the distance to its target.
inline constexpr std::uint32_t branch_if_false = 1;
inline constexpr std::uint32_t branch_was_inverted = 2; // by the layout
inline constexpr std::uint32_t branch_is_silent = 4;    // it is none in the PTX

[[nodiscard]] Handler branch_handler(bool backward);
[[nodiscard]] Handler jump_handler(bool backward);
// `frame` is where the callee's starts; a direct call's `immediate` is the routine.
[[nodiscard]] Handler call_handler(bool indirect);
[[nodiscard]] Handler return_handler();
[[nodiscard]] Handler exit_handler();
[[nodiscard]] Handler unsupported_handler();
// See Warp::meet.
[[nodiscard]] Handler meeting_handler();

[[nodiscard]] Handler move_handler(Width width);
[[nodiscard]] Handler fused_handler(Width width, bool negate_product, bool negate_addend);
[[nodiscard]] Handler clock_handler();

// Of `immediate` in the running routine's frame.
[[nodiscard]] Handler frame_address_handler();
// At a fixed, aligned offset in that frame. They are not told.
[[nodiscard]] Value load_from_frame(Builder& code, std::uint32_t offset, unsigned bytes);
void store_to_frame(Builder& code, std::uint32_t offset, unsigned bytes, Value value);

} // namespace warpglass::sim

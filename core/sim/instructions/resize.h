// Changes of an integer's size, and other small steps that many instructions share.
#pragma once

#include "core/ptx/types.h"
#include "core/sim/decode/builder.h"

namespace warpglass::sim {

// Fills the upper bits of an 8- or 16-bit value, as its type's sign says. Others stay as they are.
[[nodiscard]] Value extend(Builder& code, Value value, ptx::Type type);
// Cuts a wide value down, or widens a narrow one whose 32 bits are all good.
[[nodiscard]] Value resize(Builder& code, Value value, ptx::Type type, Width width);

[[nodiscard]] Value invert(Builder& code, Value predicate);
[[nodiscard]] Value select(Builder& code, Value condition, Value if_true, Value if_false);
// Adds the low `bytes` of `piece` to the wide `into`, `shift` bytes up (or down, if negative).
[[nodiscard]] Value merge_bytes(Builder& code, Value into, Value piece, unsigned bytes, int shift);
// Part `index` of a value, in the low bits of a narrow one.
[[nodiscard]] Value extract_part(Builder& code, Value whole, unsigned part_bytes, unsigned index);
// The low halves of two narrow values as one.
[[nodiscard]] Value pack_halves(Builder& code, Value low, Value high);

} // namespace warpglass::sim

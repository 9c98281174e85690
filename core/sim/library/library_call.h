// Calls of the functions that PTX declares and the driver defines: vprintf, malloc and so on.
#pragma once

#include "core/sim/machine/program.h"

#include <optional>
#include <string_view>

namespace warpglass::sim {

// None if the simulator has no such function, or it takes another number of arguments.
[[nodiscard]] std::optional<std::uint32_t> library_function_index(std::string_view symbol,
                                                                  std::size_t arguments);
// "cudaMemcpyAsync" for "__cudaCDP2MemcpyAsync".
[[nodiscard]] std::string library_function_title(std::string_view symbol);
// Its `mode` is the index, and the arguments lie at its `frame` as for any real call.
[[nodiscard]] Handler library_call_handler();

} // namespace warpglass::sim

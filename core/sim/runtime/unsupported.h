// How the runtime ends a program that needs what the simulator does not have.
#pragma once

#include <string_view>

namespace warpglass::sim::runtime {

// Names the feature that the API function belongs to: "CUDA graphs (cudaGraphCreate)".
[[noreturn]] void stop_at_unsupported_call(std::string_view function);

} // namespace warpglass::sim::runtime

// The variables in a thread's local memory, and the one that an access is meant for. They lie side
// by side, so an address alone cannot tell: the access is traced back to the variable's start.
// Only -G keeps them apart, and names them.
#pragma once

#include "core/checks/device/code/flow.h"

#include <map>
#include <string>

namespace warpglass::checks::device {

struct LocalVariable {
    std::string name;
    std::uint64_t offset = 0; // in its function's frame
    std::uint64_t bytes = 0;
    std::string element; // the name of the type
    std::uint64_t element_bytes = 1;
    std::uint32_t line = 0; // of its declaration
};

// By the symbol of the frame.
using Frames = std::map<std::string_view, std::vector<LocalVariable>>;

[[nodiscard]] Frames read_frames(const ptx::Module& module);
// Null if it may be one of several, or came through a parameter.
[[nodiscard]] const LocalVariable* variable_accessed(const Frames& frames, const CodePlace& access);

} // namespace warpglass::checks::device

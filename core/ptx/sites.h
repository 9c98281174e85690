// From instructions to the learner's lines.
#pragma once

#include "core/events/device_events.h"
#include "core/ptx/module.h"

#include <span>
#include <string>
#include <vector>

namespace warpglass::ptx {

// A Site for each instruction of `function`, in their order. `source_paths` are the learner's files
// as .file names them, and SourceLine::file is an index into them.
//
// Code inlined from a header gets the innermost line of the learner's that led there. Where the
// optimiser has merged lines and left line 0, a neighbour's line stands in. A function that lies
// wholly in a library has unknown lines: only its caller can tell.
[[nodiscard]] std::vector<events::Site> sites_of(const Module& module, const Function& function,
                                                 std::span<const std::string> source_paths);

} // namespace warpglass::ptx

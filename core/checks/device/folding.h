// One mistake often shows at several lines: a missing guard lets the same threads overrun three
// arrays, and a missing barrier lets every read of a tile race. This finds those that belong
// together.
#pragma once

#include "core/checks/device/report.h"

namespace warpglass::checks::device {

struct FoldedCause {
    const Cause* cause = nullptr;
    std::vector<SourceLine> further_lines;
};

// In the order in which they first showed.
[[nodiscard]] std::vector<FoldedCause> fold_causes(const std::deque<Cause>& causes);

} // namespace warpglass::checks::device

// The moment at which a finding happened.
#pragma once

#include "core/inspect/timeline.h"

#include <functional>

namespace warpglass::inspect {

struct Fault {
    Moment moment;
    std::size_t finding = 0;
    std::optional<LaunchId> launch;
    std::optional<ThreadId> thread; // of that launch
    Focus lacking;                  // with this, the moment would be the thread's own
};

// The earliest of the errors and warnings that `counts` accepts.
[[nodiscard]] std::optional<Fault> first_fault(const Timeline& timeline,
                                               const std::function<bool(const Finding&)>& counts);

} // namespace warpglass::inspect

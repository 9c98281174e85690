// The checks of what the host program does, behind one observer.
#pragma once

#include "core/checks/context.h"
#include "core/events/host_events.h"
#include "core/recording/finding.h"

#include <memory>
#include <vector>

namespace warpglass::checks {

class HostChecks : public events::HostObserver {
public:
    // All so far, one for each cause.
    [[nodiscard]] virtual std::vector<Finding> findings() const = 0;
};

[[nodiscard]] std::unique_ptr<HostChecks> make_host_checks(const Context& context);

} // namespace warpglass::checks

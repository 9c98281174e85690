// child-launch-failed: a launch from a kernel was refused, which only its thread can see.
#pragma once

#include "core/checks/device/report.h"

namespace warpglass::checks::device {

class ChildLaunchCheck {
public:
    ChildLaunchCheck(const Context& context, Report& report)
        : device_(context.device), report_(report) {}

    void on_child_launch(const events::ChildLaunch& launch);
    void after_host_launch();

private:
    // One line's launches, in the whole process.
    struct Tally {
        std::uint64_t started = 0;
        std::set<Cause*> causes;
    };

    const DeviceProfile& device_;
    Report& report_;
    std::map<SourceLine, Tally> lines_;
};

} // namespace warpglass::checks::device

// What ends a grid early (assert-failed, hang, a stack overflow), and the kernels' own heap, whose
// exhaustion is often the cause.
#pragma once

#include "core/checks/device/report.h"

namespace warpglass::checks::device {

class FaultCheck {
public:
    FaultCheck(const Context& context, Report& report)
        : buffers_(context.buffers), report_(report) {}

    void on_heap_call(const events::HeapCall& call);
    // `explained` if the bad access has been reported already.
    void on_fault(const events::DeviceFault& fault, bool explained);

private:
    void on_stuck(const events::DeviceFault& fault);
    Cause& blame_thread(const CauseKey& key, ThreadId thread, Severity severity = Severity::error);

    const events::BufferTable& buffers_;
    Report& report_;
    Cause* failed_malloc_ = nullptr;
};

} // namespace warpglass::checks::device

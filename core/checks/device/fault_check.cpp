#include "core/checks/device/fault_check.h"

#include "core/checks/device/memory/footprint.h"

#include <algorithm>

namespace warpglass::checks::device {

void FaultCheck::on_heap_call(const events::HeapCall& call) {
    if (!call.is_free) {
        if (call.address == 0 && call.bytes != 0) {
            // The program may well test for null, so this is an error only if a fault follows.
            failed_malloc_ = &blame_thread({FindingKind::api_error, "device-heap", call.line},
                                           call.thread, Severity::warning);
            failed_malloc_->finding.facts.try_emplace("bytes", std::to_string(call.bytes));
        }
        return;
    }
    const BufferId id = buffers_.containing(call.address);
    const Buffer* buffer = id == no_buffer ? nullptr : &buffers_[id];
    if (buffer == nullptr) {
        return; // null, or an allocation of no bytes
    }
    if (buffer->kind != BufferKind::device_heap || buffer->address != call.address) {
        blame_thread({FindingKind::bad_free, "kernel-foreign", call.line, id}, call.thread);
    } else if (buffer->freed) {
        Cause& cause =
            blame_thread({FindingKind::bad_free, "kernel-twice", call.line, id}, call.thread);
        if (cause.finding.related.empty()) {
            cause.relate(buffer->freed_at, "freed");
        }
    }
}

void FaultCheck::on_fault(const events::DeviceFault& fault, bool explained) {
    using Kind = events::DeviceFault::Kind;
    const auto blame = [&](FindingKind kind, std::string_view variant) -> auto& {
        return blame_thread({kind, variant, fault.line}, fault.thread).finding.facts;
    };
    if (failed_malloc_ != nullptr) {
        failed_malloc_->finding.severity = Severity::error;
    }
    switch (fault.kind) {
    case Kind::illegal_address:
    case Kind::misaligned_address:
        if (!explained) {
            blame(fault.kind == Kind::illegal_address ? FindingKind::out_of_bounds
                                                      : FindingKind::misaligned_access,
                  "fault")["address"] = address_text(fault.address);
            report_.mark(report_.shape().warp_number(fault.thread), lane_bit(fault.thread.lane()),
                         &WarpSummary::out_of_bounds);
        }
        break;
    case Kind::assertion:
        blame(FindingKind::assert_failed, "kernel")["expression"] = fault.text;
        break;
    case Kind::trap:
        blame(FindingKind::assert_failed, "trap");
        break;
    case Kind::stack_overflow:
        blame(FindingKind::out_of_bounds, "stack");
        break;
    case Kind::deadlock:
    case Kind::interrupted:
        on_stuck(fault);
        break;
    }
}

// Threads that wait at a barrier are only held up, so those that still run are named first.
void FaultCheck::on_stuck(const events::DeviceFault& fault) {
    const auto& stuck = fault.stuck;
    const auto running = std::ranges::find(stuck, false, &events::StuckLanes::at_barrier);
    const auto first = running != stuck.end() ? running : stuck.begin();
    const SourceLine line = first != stuck.end() ? first->line : fault.line;
    const bool deadlock = fault.kind == events::DeviceFault::Kind::deadlock;
    const bool all_wait = deadlock && !stuck.empty() && running == stuck.end();
    Cause& cause = all_wait
                       ? report_.cause({FindingKind::divergent_barrier, "deadlock", line})
                       : report_.cause({FindingKind::hang, deadlock ? "deadlock" : "loop", line});
    std::set<SourceLine> named{line};
    for (const events::StuckLanes& each : stuck) {
        if (each.line == line || (!each.at_barrier && !deadlock)) {
            report_.involve(cause, each.block * report_.shape().warps_per_block() + each.warp,
                            each.lanes);
        } else if (named.size() < 4 && named.insert(each.line).second) {
            cause.relate(each.line, "waiting");
        }
    }
    cause.finding.count = std::max<std::uint64_t>(cause.finding.count, 1);
}

Cause& FaultCheck::blame_thread(const CauseKey& key, ThreadId thread, Severity severity) {
    Cause& cause = report_.cause(key, severity);
    cause.finding.facts.try_emplace("thread", thread_text(report_.shape(), thread));
    report_.involve(cause, report_.shape().warp_number(thread), lane_bit(thread.lane()));
    return cause;
}

} // namespace warpglass::checks::device

#include "core/checks/device/child_launch_check.h"

#include "core/checks/device/memory/footprint.h"
#include "core/ptx/names.h"

namespace warpglass::checks::device {
namespace {

std::string_view child_variant(CudaError error, const std::optional<LaunchRefusal>& refusal) {
    using enum LaunchRefusal::Reason;
    if (error == CudaError::launch_pending_count_exceeded) {
        return "pending";
    }
    if (!refusal) {
        return "other";
    }
    switch (refusal->reason) {
    case empty_grid:
    case empty_block:
        return "empty";
    case threads_per_block:
        return "threads-per-block";
    case block_axis:
    case grid_axis:
        return "axis";
    case shared_memory:
        return "shared-memory";
    default:
        return "other";
    }
}

} // namespace

void ChildLaunchCheck::on_child_launch(const events::ChildLaunch& launch) {
    const std::uint64_t warp = report_.shape().warp_number(launch.thread);
    const LaneMask lane = lane_bit(launch.thread.lane());
    Tally& tally = lines_[launch.line];
    if (launch.error == CudaError::success) {
        ++tally.started;
        report_.mark(warp, lane, &WarpSummary::launched);
        return;
    }
    const auto refusal = refusal_of(device_, launch.shape, {});
    Cause& cause = report_.cause(
        {FindingKind::child_launch_failed, child_variant(launch.error, refusal), launch.line});
    if (cause.is_new()) {
        auto& facts = cause.finding.facts;
        facts["child"] = ptx::kernel_name(launch.symbol);
        facts["child_launch"] = launch_text(launch.shape);
        facts["thread"] = thread_text(report_.shape(), launch.thread);
        facts["code"] = std::to_string(static_cast<int>(launch.error));
        if (refusal) {
            facts["asked"] = std::to_string(refusal->asked);
            facts["limit"] = std::to_string(refusal->limit);
            facts["axis"] = std::string(1, refusal->axis);
        }
        tally.causes.insert(&cause);
    }
    report_.involve(cause, warp, lane, &WarpSummary::refused);
}

void ChildLaunchCheck::after_host_launch() {
    for (const auto& [line, tally] : lines_) {
        std::uint64_t tried = tally.started;
        for (const Cause* cause : tally.causes) {
            tried += cause->finding.count;
        }
        for (Cause* cause : tally.causes) {
            cause->finding.facts["started"] = std::to_string(tally.started);
            cause->finding.facts["tried"] = std::to_string(tried);
        }
    }
}

} // namespace warpglass::checks::device

// Why a launch from the host was refused.
#include "core/checks/host/each_check.h"

#include <limits>

namespace warpglass::checks {
namespace {

std::string refusal_variant(const LaunchRefusal& refusal) {
    using Reason = LaunchRefusal::Reason;
    switch (refusal.reason) {
    case Reason::empty_grid:
        return "empty-grid";
    case Reason::empty_block:
        return "empty-block";
    case Reason::threads_per_block:
        return "threads-per-block";
    case Reason::block_axis:
        return "block-axis";
    case Reason::grid_axis:
        return refusal.asked > std::numeric_limits<std::int32_t>::max() ? "negative-grid"
                                                                        : "grid-axis";
    case Reason::shared_memory:
        return "shared-memory";
    case Reason::launch_bound:
        return "launch-bound";
    case Reason::registers:
        return "registers";
    }
    return {};
}

class LaunchCheck final : public HostCheck {
public:
    using HostCheck::HostCheck;

    void on_launch(const events::Call& call, const events::HostLaunch& launch,
                   const events::LaunchEffects&) override {
        if (call.error == CudaError::success || is_sticky(call.error)) {
            return;
        }
        Finding finding = finding_at(call, FindingKind::launch_failed, "other");
        finding.launch = launch.id;
        finding.facts["grid"] = extent_text(launch.shape.grid);
        finding.facts["block"] = extent_text(launch.shape.block);
        finding.facts["blocks"] = std::to_string(launch.shape.grid.count());
        finding.facts["threads"] = std::to_string(launch.shape.block.count());
        if (launch.emulated_refusal) {
            finding.facts["emulated"] = context_.device.name;
        }
        if (const auto refusal = refusal_of(context_.device, launch.shape, launch.resources)) {
            describe(*refusal, launch, finding);
        } else if (call.error == CudaError::cooperative_launch_too_large) {
            finding.variant = "cooperative";
        }
        report_.add(std::move(finding));
    }

private:
    void describe(const LaunchRefusal& refusal, const events::HostLaunch& launch,
                  Finding& finding) const {
        const LaunchShape& shape = launch.shape;
        finding.variant = refusal_variant(refusal);
        finding.facts["asked"] = std::to_string(refusal.asked);
        finding.facts["limit"] = std::to_string(refusal.limit);
        finding.facts["axis"] = std::string(1, refusal.axis);
        if (shape.block.rank() > 1) {
            finding.facts["block_shape"] = extent_text(shape.block);
        }
        if (refusal.reason == LaunchRefusal::Reason::registers) {
            const std::uint64_t per_warp = refusal.asked / shape.warps_per_block();
            finding.facts["registers"] = std::to_string(launch.resources.registers);
            finding.facts["most_threads"] = std::to_string(refusal.limit / per_warp * warp_size);
        }
        const LaunchShape swapped{shape.block, shape.grid, shape.dynamic_shared_bytes};
        if (refusal.reason == LaunchRefusal::Reason::threads_per_block &&
            !refusal_of(context_.device, swapped, launch.resources)) {
            finding.facts["swapped_launch"] = launch_text(swapped);
            // People choose blocks of whole warps, and compute grids. core/explain also weighs how
            // the source names the two.
            if (shape.grid.count() % warp_size == 0 && shape.block.count() % warp_size != 0) {
                finding.variant = "swapped";
            }
        }
    }
};

} // namespace

std::unique_ptr<HostCheck> make_launch_check(const Context& context, HostReport& report) {
    return std::make_unique<LaunchCheck>(context, report);
}

} // namespace warpglass::checks

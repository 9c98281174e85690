#include "core/checks/device/barrier_check.h"

namespace warpglass::checks::device {

void BarrierArrivals::clear() {
    if (site_) {
        *this = {};
    }
}

void BarrierArrivals::arrive(const events::Site& site, unsigned warp, LaneMask lanes) {
    if (!site_) {
        site_ = site;
    }
    if (site.id == site_->id && site.line == site_->line) {
        lanes_[warp] |= lanes;
    } else if (!other_) {
        other_ = site;
    }
}

std::optional<ThinBarrier> BarrierArrivals::release(const LaunchShape& shape) {
    std::optional<ThinBarrier> thin;
    for (unsigned warp = 0; site_ && !thin && warp < shape.warps_per_block(); ++warp) {
        if (const LaneMask missing = shape.lanes_of(warp) & ~lanes_[warp]; missing != 0) {
            thin = {*site_, 0, warp * warp_size + lowest_lane(missing), other_};
            for (const LaneMask lanes : lanes_) {
                thin->arrived += static_cast<unsigned>(std::popcount(lanes));
            }
        }
    }
    clear();
    return thin;
}

void BarrierCheck::on_thin_barrier(const ThinBarrier& barrier, const events::Grid& grid,
                                   std::uint64_t block) {
    const Guards guards = code_.guards_of(barrier.site.id, grid.symbol);
    if (!barrier.other && !(guards.returns ? guards.by_thread : guards.bypasses)) {
        return;
    }
    // Of two barriers, the one inside a branch is the one to mend.
    SourceLine line = barrier.site.line;
    SourceLine other = barrier.other ? barrier.other->line : SourceLine{};
    if (barrier.other && !guards.by_thread &&
        code_.guards_of(barrier.other->id, grid.symbol).by_thread) {
        std::swap(line, other);
    }
    Cause& cause =
        report_.cause({FindingKind::divergent_barrier, barrier.other ? "two" : "skipped", line});
    if (cause.is_new()) {
        auto& facts = cause.finding.facts;
        facts["arrived"] = std::to_string(barrier.arrived);
        facts["block_threads"] = std::to_string(grid.shape.block.count());
        facts["missing"] = thread_text(grid.shape, {block, barrier.first_missing});
        cause.relate(other, "other");
    }
    ++cause.finding.count;
}

void BarrierCheck::on_mask_mismatch(const MaskMismatch& mismatch, const events::Grid& grid,
                                    std::uint64_t block) {
    const LaneMask outsiders = mismatch.lanes & ~mismatch.mask;
    const LaneMask absent = mismatch.mask & grid.shape.lanes_of(mismatch.warp) & ~mismatch.lanes;
    if (outsiders == 0) {
        const Guards guards = code_.guards_of(mismatch.site.id, grid.symbol);
        if (guards.returns || !guards.bypasses) {
            return;
        }
    }
    Cause& cause =
        report_.cause({FindingKind::divergent_barrier,
                       outsiders != 0 ? "outside-mask" : "wide-mask", mismatch.site.line});
    if (cause.is_new()) {
        const unsigned lane = lowest_lane(outsiders != 0 ? outsiders : absent);
        auto& facts = cause.finding.facts;
        facts["mask"] = address_text(mismatch.mask);
        facts["lanes"] = address_text(mismatch.lanes);
        facts["thread"] = thread_text(grid.shape, {block, mismatch.warp * warp_size + lane});
    }
    ++cause.finding.count;
}

} // namespace warpglass::checks::device

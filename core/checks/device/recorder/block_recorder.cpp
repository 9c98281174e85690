#include "core/checks/device/recorder/block_recorder.h"

namespace warpglass::checks::device {

void BlockRecorder::begin_block(const LaunchShape& shape, std::uint64_t block, unsigned sm) {
    warp_count_ = static_cast<unsigned>(shape.warps_per_block());
    first_warp_ = block * warp_count_;
    epoch_ = 0;
    for (unsigned warp = 0; warp < warp_count_; ++warp) {
        warps_[warp] = {.ran = shape.lanes_of(warp)};
    }
    pending_.sms.push_back({block, static_cast<std::uint16_t>(sm)});
}

void BlockRecorder::end_block() {
    for (unsigned warp = 0; warp < warp_count_; ++warp) {
        append_run(pending_.detail.runs, {first_warp_ + warp, 1, warps_[warp]});
    }
    warp_count_ = 0;
    if (!pending_.first_block_end) {
        pending_.first_block_end = pending_.detail.records.size();
    }
}

void BlockRecorder::commit() {
    recorder_.take(pending_);
    for (unsigned warp = 0; warp < warp_count_; ++warp) {
        recorder_.mark(first_warp_ + warp, warps_[warp]); // the block may never end
    }
    const unsigned open_warps = warp_count_;
    discard();
    warp_count_ = open_warps;
}

void BlockRecorder::discard() {
    Trace& detail = pending_.detail;
    detail.runs.clear();
    detail.records.clear();
    detail.offsets.clear();
    detail.values.clear();
    detail.complete = true;
    pending_.sms.clear();
    pending_.first_block_end.reset();
    pending_bytes_ = 0;
    warp_count_ = 0;
}

void BlockRecorder::keep_detail(const ArrayAccess& access, Address start) {
    const AccessHead& head = access.head;
    Trace& detail = pending_.detail;
    WarpRecord record{.warp = first_warp_ + head.warp,
                      .first_offset = static_cast<std::int64_t>(head.origin - start),
                      .values_at = static_cast<std::uint32_t>(detail.values.size()),
                      .line = head.site.line,
                      .buffer = head.buffer,
                      .lanes = head.lanes,
                      .kind = head.kind,
                      .size = head.size,
                      .epoch = epoch_};
    const Span& first = access.spans.front();
    if (access.spans.size() > 1 || (first.count > 1 && !first.stepping)) {
        record.offsets_at = static_cast<std::uint32_t>(detail.offsets.size());
        access.for_each_address([&](unsigned, Address address) {
            detail.offsets.push_back(static_cast<std::int64_t>(address - start));
        });
    }
    for (LaneMask left = head.lanes; left != 0;) {
        const unsigned lane = lowest_lane(left);
        const auto count = static_cast<unsigned>(std::countr_one(left >> lane));
        const std::uint8_t* values = access.values + (lane - lowest_lane(head.lanes)) * head.size;
        detail.values.insert(detail.values.end(), values, values + count * head.size);
        left &= ~lane_range(lane, count);
    }
    detail.records.push_back(record);
    pending_bytes_ += Recorder::bytes_of(record);
}

} // namespace warpglass::checks::device

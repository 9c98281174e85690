#include "core/checks/device/report.h"

#include "core/checks/device/folding.h"
#include "core/checks/device/memory/footprint.h"

#include <algorithm>
#include <charconv>

namespace warpglass::checks::device {

void ThreadSet::add(std::uint64_t warp, LaneMask lanes) {
    constexpr std::size_t most_kept = std::size_t{1} << 18U;
    if (warps_.size() < most_kept || warps_.contains(warp)) {
        LaneMask& known = warps_[warp];
        lanes &= ~known;
        known |= lanes;
    }
    count_ += static_cast<unsigned>(std::popcount(lanes));
}

std::string ThreadSet::text(const LaunchShape& shape) const {
    const auto [first_warp, last_warp] =
        std::ranges::minmax_element(warps_, {}, [](const auto& entry) { return entry.first; });
    const Dim3 first =
        shape.global_index(thread_in(shape, first_warp->first, lowest_lane(first_warp->second)));
    const Dim3 last = shape.global_index(
        thread_in(shape, last_warp->first, std::bit_width(last_warp->second) - 1));
    const int rank = std::max(shape.grid.rank(), shape.block.rank());
    if (count_ == 1) {
        return "thread " + position_text(first, rank);
    }
    if (rank == 1 && last.x - first.x + 1 == count_) {
        return "threads " + std::to_string(first.x) + (count_ == 2 ? " and " : " to ") +
               std::to_string(last.x);
    }
    return text_for_every_block(shape).value_or(std::to_string(count_) + " threads (thread " +
                                                position_text(first, rank) + " is the first)");
}

std::optional<std::string> ThreadSet::text_for_every_block(const LaunchShape& shape) const {
    std::uint32_t first = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t last = 0;
    for (const auto& [warp, lanes] : warps_) {
        first = std::min(first, thread_in(shape, warp, lowest_lane(lanes)).thread);
        last = std::max(last, thread_in(shape, warp, std::bit_width(lanes) - 1).thread);
    }
    if (shape.block.rank() != 1 || first == last ||
        (last - first + 1) * shape.grid.count() != count_) {
        return std::nullopt;
    }
    return "threads " + std::to_string(first) + " to " + std::to_string(last) + " of every block";
}

void Cause::relate(SourceLine line, std::string role) {
    if (line.known()) {
        finding.related.push_back({line, std::move(role), {}});
    }
}

void Report::begin_call(const events::Call& call) {
    call_ = call.index;
    grid_.reset();
}

void Report::begin_grid(const events::Grid& grid) {
    grid_ = grid.id;
    shape_ = grid.shape;
}

Cause& Report::cause(const CauseKey& key, Severity severity) {
    // A kernel's heap has a buffer for each node, and a loop may allocate one for each turn.
    CauseKey shared_key = key;
    if (key.buffer != no_buffer) {
        const Buffer& buffer = buffers_[key.buffer];
        shared_key.buffer =
            namesakes_.try_emplace({buffer.name, buffer.allocated_at}, key.buffer).first->second;
    }
    Cause*& known = index_[shared_key];
    if (known == nullptr) {
        known = &causes_.emplace_back();
        known->shape = shape_;
        known->finding = {.kind = key.kind,
                          .severity = severity,
                          .line = key.line,
                          .count = 0,
                          .variant = std::string(key.variant),
                          .call = call_,
                          .launch = grid_};
        if (key.buffer != no_buffer) {
            known->finding.buffer = key.buffer;
        }
    }
    return *known;
}

void Report::involve(Cause& cause, std::uint64_t warp, LaneMask lanes, Mark mark_as) {
    cause.finding.count += static_cast<unsigned>(std::popcount(lanes));
    implicate(cause, warp, lanes, mark_as);
}

void Report::implicate(Cause& cause, std::uint64_t warp, LaneMask lanes, Mark mark_as) {
    if (grid_ && cause.finding.launch == grid_) {
        cause.threads.add(warp, lanes);
    }
    if (mark_as != nullptr) {
        mark(warp, lanes, mark_as);
    }
}

void Report::mark(std::uint64_t warp, LaneMask lanes, Mark mark_as) {
    if (grid_) {
        WarpSummary summary{.ran = lanes};
        summary.*mark_as = lanes;
        recorder_.mark(warp, summary);
    }
}

std::vector<Finding> Report::findings() const {
    std::vector<Finding> findings;
    for (const FoldedCause& folded : fold_causes(causes_)) {
        Finding& finding = findings.emplace_back(finished(*folded.cause));
        for (const SourceLine line : folded.further_lines) {
            finding.related.push_back({line, "also", {}});
        }
    }
    return findings;
}

Finding Report::finished(const Cause& cause) const {
    Finding finding = cause.finding;
    if (cause.threads.count() != 0) {
        finding.facts["threads"] = cause.threads.text(cause.shape);
        finding.facts["thread_count"] = std::to_string(cause.threads.count());
    }
    if (finding.buffer && cause.low <= cause.high) {
        const Buffer& buffer = buffers_[*finding.buffer];
        const std::string low = element_text(buffer, cause.low);
        const std::string high = element_text(buffer, cause.high);
        finding.facts["places"] = low == high ? low : low + " to " + high;
    }
    return finding;
}

std::string thread_text(const LaunchShape& shape, ThreadId thread) {
    std::string text =
        "thread " + position_text(shape.block.position_of(thread.thread), shape.block.rank());
    if (shape.grid.count() > 1) {
        text +=
            " of block " + position_text(shape.grid.position_of(thread.block), shape.grid.rank());
    }
    return text;
}

ThreadId thread_in(const LaunchShape& shape, std::uint64_t warp, unsigned lane) {
    return {warp / shape.warps_per_block(),
            static_cast<std::uint32_t>(warp % shape.warps_per_block() * warp_size + lane)};
}

std::string element_text(const Buffer& buffer, std::int64_t offset) {
    const std::int64_t index = element_index(offset, buffer.element.size);
    if (buffer.name.empty()) {
        return "element " + std::to_string(index);
    }
    if (buffer.element.name == ElementType{}.name) {
        return "byte " + std::to_string(offset) + " of `" + buffer.name + "`";
    }
    const bool is_scalar =
        buffer.count() == 1 && index == 0 &&
        (buffer.kind == BufferKind::shared || buffer.kind == BufferKind::variable);
    return "`" + buffer.name + (is_scalar ? "" : "[" + std::to_string(index) + "]") + "`";
}

std::int64_t element_index(std::int64_t offset, std::uint64_t element_bytes) {
    const auto size = static_cast<std::int64_t>(std::max<std::uint64_t>(element_bytes, 1));
    return offset / size - (offset % size < 0 ? 1 : 0);
}

std::string address_text(Address address) {
    std::array<char, 16> digits{};
    const auto end = std::to_chars(digits.data(), digits.data() + digits.size(), address, 16).ptr;
    return "0x" + std::string(digits.data(), end);
}

} // namespace warpglass::checks::device

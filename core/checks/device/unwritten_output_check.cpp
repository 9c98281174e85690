#include "core/checks/device/unwritten_output_check.h"

#include <algorithm>

namespace warpglass::checks::device {
namespace {

// The whole elements of a copied region that have no written byte. Padding, in a struct or at the
// end of a pitched row, is not among them.
class MissingElements {
public:
    MissingElements(const Buffer& buffer, const ByteSet& written, const events::Region& region)
        : buffer_(buffer), written_(written) {
        for (std::uint64_t row = 0; row < region.rows; ++row) {
            const std::uint64_t start = region.start - buffer.address + row * region.pitch;
            search_rows(start, std::min(start + region.width, buffer.bytes));
        }
    }

    std::uint64_t count = 0;
    std::uint64_t copied = 0;
    std::uint64_t stretches = 0;
    std::uint64_t first = 0; // offsets
    std::uint64_t last = 0;
    bool reaches_end = false;

private:
    void search_rows(std::uint64_t start, std::uint64_t end) {
        if (buffer_.pitch == 0) {
            search(start, end);
            return;
        }
        for (std::uint64_t row = start / buffer_.pitch * buffer_.pitch; row < end;
             row += buffer_.pitch) {
            search(std::max(start, row), std::min(end, row + buffer_.row_bytes));
        }
    }

    void search(std::uint64_t start, std::uint64_t end) {
        constexpr std::uint64_t widest_padding = 15;
        const std::uint64_t size = buffer_.element.size;
        const bool type_unknown = buffer_.element.name == ElementType{}.name;
        copied += (std::max(start, end) - start) / size;
        for (std::uint64_t at = written_.next(start, end, false); at < end;) {
            const std::uint64_t stop = written_.next(at, end, true);
            const std::uint64_t from = (at + size - 1) / size;
            const std::uint64_t to = stop / size;
            if (from < to && (!type_unknown || stop - at > widest_padding || written_.empty())) {
                first = count == 0 ? from * size : first;
                last = (to - 1) * size;
                count += to - from;
                ++stretches;
                reaches_end = stop == end;
            }
            at = written_.next(stop, end, false);
        }
    }

    const Buffer& buffer_;
    const ByteSet& written_;
};

} // namespace

void UnwrittenOutputCheck::before_launch(events::GridId id, bool is_library) {
    launch_ = id;
    draws_tickets_ = is_library;
}

void UnwrittenOutputCheck::note_writer(const AccessHead& head) {
    if (head.buffer >= writers_.size()) {
        writers_.resize(head.buffer + 1);
    }
    writers_[head.buffer] = {launch_.value_or(0), head.site.line, draws_tickets_};
}

void UnwrittenOutputCheck::on_copy(const events::Call& call, const events::Copy& copy) {
    const BufferId id = buffers_.containing(copy.from.start);
    const BufferId target = buffers_.containing(copy.to.start);
    const bool to_host = target == no_buffer || buffers_[target].kind == BufferKind::pinned;
    if (id == no_buffer || !to_host || call.from_library || written_.is_whole(id) ||
        buffers_[id].freed || buffers_[id].library_owned) {
        return;
    }
    const MissingElements missing(buffers_[id], written_.bytes_of(id), copy.from);
    if (missing.count == 0) {
        return;
    }
    const Writer* writer = id < writers_.size() && writers_[id] ? &*writers_[id] : nullptr;
    std::string_view variant = "some";
    if (written_.bytes_of(id).empty()) {
        variant = "all";
    } else if (missing.stretches == 1 && missing.reaches_end && missing.count < missing.copied) {
        variant = writer != nullptr && writer->appends ? "spare" : "tail";
    }
    Cause& cause = report_.cause({FindingKind::unwritten_output, variant, call.line(), id},
                                 variant == "spare" ? Severity::note : Severity::warning);
    if (!cause.is_new()) {
        return;
    }
    Finding& finding = cause.finding;
    finding.count = missing.count;
    finding.launch = writer != nullptr ? writer->launch : launch_;
    finding.facts["copied"] = std::to_string(missing.copied);
    finding.facts["first"] = element_text(buffers_[id], static_cast<std::int64_t>(missing.first));
    if (missing.stretches == 1) {
        cause.cover(static_cast<std::int64_t>(missing.first));
        cause.cover(static_cast<std::int64_t>(missing.last));
    }
    if (writer != nullptr) {
        cause.relate(writer->line, "write");
    }
}

} // namespace warpglass::checks::device

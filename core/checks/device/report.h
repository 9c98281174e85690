// Where the device checks put what they find: one entry for each cause, however many threads hit
// it.
#pragma once

#include "core/checks/context.h"
#include "core/checks/device/recorder/recorder.h"
#include "core/recording/finding.h"

#include <deque>
#include <limits>
#include <map>
#include <set>
#include <string_view>
#include <tuple>
#include <unordered_map>

namespace warpglass::checks::device {

// Some threads of one launch.
class ThreadSet {
public:
    void add(std::uint64_t warp, LaneMask lanes);
    [[nodiscard]] std::uint64_t count() const { return count_; }
    // "thread 5", "threads 1000 to 1023", "48 threads (thread (7, 0) is the first)".
    [[nodiscard]] std::string text(const LaunchShape& shape) const;

    bool operator==(const ThreadSet&) const = default;

private:
    // "threads 128 to 255 of every block", if that is what they are.
    [[nodiscard]] std::optional<std::string> text_for_every_block(const LaunchShape& shape) const;

    std::unordered_map<std::uint64_t, LaneMask> warps_;
    std::uint64_t count_ = 0;
};

struct Cause {
    Finding finding;
    LaunchShape shape;
    ThreadSet threads; // in the first launch that had it
    // The lowest and highest offsets in the buffer that were involved.
    std::int64_t low = std::numeric_limits<std::int64_t>::max();
    std::int64_t high = std::numeric_limits<std::int64_t>::min();

    [[nodiscard]] bool is_new() const { return finding.count == 0; }
    void cover(std::int64_t offset) {
        low = std::min(low, offset);
        high = std::max(high, offset);
    }
    void relate(SourceLine line, std::string role);
};

struct CauseKey {
    FindingKind kind = FindingKind::race;
    std::string_view variant; // a literal
    SourceLine line;
    BufferId buffer = no_buffer;
    SourceLine other;

    bool operator<(const CauseKey& key) const {
        return std::tie(kind, line, buffer, other, variant) <
               std::tie(key.kind, key.line, key.buffer, key.other, key.variant);
    }
};

class Report {
public:
    using Mark = LaneMask WarpSummary::*;

    Report(const events::BufferTable& buffers, Recorder& recorder)
        : buffers_(buffers), recorder_(recorder) {}

    // Whatever is found is put down to this call, and to this grid if there is one.
    void begin_call(const events::Call& call);
    void begin_grid(const events::Grid& grid);
    [[nodiscard]] const LaunchShape& shape() const { return shape_; }

    Cause& cause(const CauseKey& key, Severity severity = Severity::error);
    // Counts these lanes of a warp, numbered as in its launch, and marks them in the trace.
    void involve(Cause& cause, std::uint64_t warp, LaneMask lanes, Mark mark_as = nullptr);
    // The same, but for threads that do not add to the count.
    void implicate(Cause& cause, std::uint64_t warp, LaneMask lanes, Mark mark_as);
    void mark(std::uint64_t warp, LaneMask lanes, Mark mark_as);
    void add_gap(std::string sentence) { gaps_.insert(std::move(sentence)); }

    [[nodiscard]] std::vector<Finding> findings() const;
    [[nodiscard]] std::vector<std::string> gaps() const { return {gaps_.begin(), gaps_.end()}; }

private:
    [[nodiscard]] Finding finished(const Cause& cause) const;

    const events::BufferTable& buffers_;
    Recorder& recorder_;
    std::uint32_t call_ = 0;
    std::optional<events::GridId> grid_;
    LaunchShape shape_;
    std::deque<Cause> causes_;
    std::map<CauseKey, Cause*> index_;
    std::map<std::pair<std::string, SourceLine>, BufferId> namesakes_;
    std::set<std::string> gaps_;
};

// "thread 5", or "thread (3, 1) of block 2" where a launch has several blocks.
[[nodiscard]] std::string thread_text(const LaunchShape& shape, ThreadId thread);
[[nodiscard]] ThreadId thread_in(const LaunchShape& shape, std::uint64_t warp, unsigned lane);
// "`score[3]`", or "`total`" if it has one element.
[[nodiscard]] std::string element_text(const Buffer& buffer, std::int64_t offset);
[[nodiscard]] std::int64_t element_index(std::int64_t offset, std::uint64_t element_bytes);
[[nodiscard]] std::string address_text(Address address);

} // namespace warpglass::checks::device

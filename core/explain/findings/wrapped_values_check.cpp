// Sums and products of `int` data that do not fit an `int`.
//
// No instruction says that it wrapped, but the trace does: a thread that read 50000 and then wrote
// -1794967296 has written 50000² less 2³². So the usual sums and products of what each thread read
// are worked out in full, and one counts if it is too large and its low 32 bits are what was
// written. Values such as INT_MAX make that happen by chance, so the same formula must also give
// most of what that line wrote, and the value must have no simpler explanation.
#include "core/explain/findings/lookup.h"
#include "core/explain/findings/source_checks.h"
#include "core/recording/queries.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <unordered_map>
#include <utility>

namespace warpglass::explain {
namespace {

// Of the first and of the last records of a launch, and of all launches together.
constexpr std::size_t records_at_each_end = 4096;
constexpr std::size_t most_records_searched = 32768;

constexpr std::size_t formula_count = 4;

struct Wrap {
    const char* operation = "";
    std::int64_t exact = 0;
    SourceLine line;
    BufferId buffer = no_buffer;
};

bool wraps_to(std::int64_t exact, std::int64_t stored) {
    return exact != stored && static_cast<std::int32_t>(exact) == stored && stored != 0;
}

std::int64_t integer_in(std::span<const std::uint8_t> bytes) {
    std::int64_t wide = 0;
    std::memcpy(&wide, bytes.data(), bytes.size());
    return bytes.size() == sizeof wide ? wide : static_cast<std::int32_t>(wide);
}

// What a thread has read since it last wrote.
class Operands {
public:
    void add(std::int64_t value) {
        sum_ += value;
        add_product(squares_, value, value);
        add_product(products_, count_ % 2 == 1 ? latest_ : 0, value);
        latest_ = value;
        lowest_ = std::min(lowest_, value);
        highest_ = std::max(highest_, value);
        ++count_;
    }

    [[nodiscard]] std::array<Wrap, formula_count> formulas() const {
        std::int64_t cube = 0;
        add_product(cube, count_ == 1 ? squares_ : 0, latest_);
        return {Wrap{"sum", sum_}, Wrap{count_ == 1 ? "square" : "sum", squares_},
                Wrap{count_ == 2 ? "product" : "sum", products_}, Wrap{"cube", cube}};
    }

    // A copy, a minimum, a maximum, a flag or a count.
    [[nodiscard]] bool plainly_gives(std::int64_t stored) const {
        constexpr std::int64_t small = 256;
        return stored == lowest_ || stored == highest_ || (stored > -small && stored < small);
    }

private:
    // What does not even fit 64 bits starts again, and then matches nothing.
    static void add_product(std::int64_t& total, std::int64_t left, std::int64_t right) {
        std::int64_t product = 0;
        if (__builtin_mul_overflow(left, right, &product) ||
            __builtin_add_overflow(total, product, &total)) {
            total = 0;
        }
    }

    std::uint64_t count_ = 0;
    std::int64_t latest_ = 0;
    std::int64_t lowest_ = INT64_MAX;
    std::int64_t highest_ = INT64_MIN;
    std::int64_t sum_ = 0;
    std::int64_t squares_ = 0;
    std::int64_t products_ = 0; // of the first and second, the third and fourth, and so on
};

// How well each formula accounts for the writes of one line.
class Formulas {
public:
    void add(const Operands& operands, std::int64_t stored, const WarpRecord& record) {
        ++writes_;
        const std::array<Wrap, formula_count> results = operands.formulas();
        for (std::size_t index = 0; index < formula_count; ++index) {
            const Wrap& result = results[index];
            matches_[index] += static_cast<std::int32_t>(result.exact) == stored ? 1 : 0;
            if (!first_[index] && wraps_to(result.exact, stored) &&
                !operands.plainly_gives(stored)) {
                first_[index] = {result.operation, result.exact, record.line, record.buffer};
            }
        }
    }

    [[nodiscard]] std::optional<Wrap> wrap() const {
        for (std::size_t index = 0; index < formula_count; ++index) {
            if (first_[index] && 2 * matches_[index] >= writes_) {
                return first_[index];
            }
        }
        return std::nullopt;
    }

private:
    std::uint64_t writes_ = 0;
    std::array<std::uint64_t, formula_count> matches_{};
    std::array<std::optional<Wrap>, formula_count> first_;
};

class WrapSearch {
public:
    explicit WrapSearch(const Recording& recording) : recording_(recording) {}

    [[nodiscard]] std::optional<Wrap> in(const Trace& trace) {
        const std::span<const WarpRecord> all = trace.records;
        const std::size_t head = std::min(all.size(), records_at_each_end);
        const std::size_t tail = std::min(all.size() - head, records_at_each_end);
        if (searched_ >= most_records_searched) {
            return std::nullopt;
        }
        searched_ += head + tail;
        std::optional<Wrap> wrap = in_writes(trace, all.first(head));
        wrap = wrap ? wrap : in_writes(trace, all.last(tail));
        return wrap || !trace.complete ? wrap : in_atomic_sums(trace);
    }

private:
    [[nodiscard]] bool holds(const WarpRecord& record, Scalar type) const {
        return record.buffer != no_buffer && record.size == size_of(type) &&
               recording_.buffers[record.buffer].element.scalar == type;
    }

    [[nodiscard]] std::optional<Wrap> in_writes(const Trace& trace,
                                                std::span<const WarpRecord> records) const {
        std::unordered_map<std::uint64_t, std::array<Operands, warp_size>> warps;
        std::map<SourceLine, Formulas> lines;
        for (const WarpRecord& record : records) {
            const bool is_read = record.kind == AccessKind::read;
            if (!holds(record, Scalar::i32) && (is_read || !holds(record, Scalar::i64))) {
                continue;
            }
            auto& lanes = warps[record.warp];
            Formulas& formulas = lines[record.line];
            for_each_lane_of(trace, record, [&](unsigned lane, std::int64_t, auto value) {
                if (is_read) {
                    lanes[lane].add(integer_in(value));
                } else {
                    formulas.add(std::exchange(lanes[lane], {}), integer_in(value), record);
                }
            });
        }
        for (const auto& [line, formulas] : lines) {
            if (const std::optional<Wrap> wrap = formulas.wrap()) {
                return wrap;
            }
        }
        return std::nullopt;
    }

    // A counter that started at 0, and ended as the wrapped sum of all that was added to it.
    [[nodiscard]] std::optional<Wrap> in_atomic_sums(const Trace& trace) const {
        std::map<BufferId, Wrap> totals;
        for (const WarpRecord& record : trace.records) {
            if (record.kind == AccessKind::atomic && holds(record, Scalar::i32) &&
                recording_.buffers[record.buffer].contents.size() == sizeof(std::int32_t)) {
                Wrap& total =
                    totals.try_emplace(record.buffer, Wrap{"sum", 0, record.line, record.buffer})
                        .first->second;
                for_each_lane_of(trace, record, [&](unsigned, std::int64_t, auto value) {
                    total.exact += integer_in(value);
                });
            }
        }
        for (const auto& [buffer, total] : totals) {
            if (wraps_to(total.exact, integer_in(recording_.buffers[buffer].contents))) {
                return total;
            }
        }
        return std::nullopt;
    }

    const Recording& recording_;
    std::size_t searched_ = 0;
};

} // namespace

void check_wrapped_values(const Recording& recording, const Code&, std::vector<Finding>& found) {
    WrapSearch search(recording);
    for (std::uint32_t call = 0; call < recording.calls.size(); ++call) {
        const std::optional<LaunchId> launch = recording.calls[call].launch;
        const bool is_explained = std::ranges::any_of(found, [&](const Finding& other) {
            return other.severity == Severity::error && other.call <= call + 1;
        });
        // After a mistake, what a kernel reads may be anything.
        if (!launch || is_explained) {
            continue;
        }
        const std::optional<Wrap> wrap = search.in(recording.launches.at(*launch).trace);
        if (wrap && wrap->line.known()) {
            Finding finding =
                finding_about_call(recording, call, FindingKind::integer_overflow, "data");
            finding.severity = Severity::warning;
            finding.line = wrap->line;
            finding.buffer = wrap->buffer;
            finding.facts["operation"] = wrap->operation;
            finding.facts["exact"] = std::to_string(wrap->exact);
            finding.facts["wrapped"] = std::to_string(static_cast<std::int32_t>(wrap->exact));
            found.push_back(std::move(finding));
            return;
        }
    }
}

} // namespace warpglass::explain

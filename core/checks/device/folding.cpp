#include "core/checks/device/folding.h"

#include <algorithm>
#include <array>

namespace warpglass::checks::device {
namespace {

bool mentions_line(const Finding& finding, SourceLine line) {
    return finding.line == line ||
           std::ranges::find(finding.related, line, &RelatedLine::line) != finding.related.end();
}

bool share_a_line(const Finding& first, const Finding& second) {
    return mentions_line(first, second.line) ||
           std::ranges::any_of(second.related, [&](const RelatedLine& related) {
               return related.role == "other" && mentions_line(first, related.line);
           });
}

bool one_mistake(const Cause& first, const Cause& second) {
    const Finding& one = first.finding;
    const Finding& other = second.finding;
    if (one.variant == "device-heap" && one.call == other.call) {
        return other.variant == "null" || other.kind == FindingKind::assert_failed;
    }
    if (one.kind != other.kind || one.call != other.call) {
        return false;
    }
    switch (one.kind) {
    case FindingKind::race:
        return one.buffer == other.buffer || share_a_line(one, other);
    case FindingKind::out_of_bounds:
        return one.variant == other.variant &&
               (one.buffer == other.buffer || first.threads == second.threads);
    case FindingKind::uninitialized_read:
    case FindingKind::use_after_free:
    case FindingKind::host_pointer_on_device:
        return one.buffer == other.buffer;
    case FindingKind::divergent_barrier:
        return true;
    default:
        return false;
    }
}

// The mend for a wider race also mends the narrower ones.
std::ptrdiff_t reach_of_race(const Finding& race) {
    constexpr std::array<std::string_view, 7> ascending{"warp",  "block",   "writes", "blocks",
                                                        "child", "streams", "update"};
    const auto* found = std::ranges::find(ascending, race.variant);
    return found == ascending.end() ? -1 : found - ascending.begin();
}

// The one that tells the mistake best: the graver, the wider race, a write before a read.
bool tells_it_better(const Finding& first, const Finding& second) {
    if (first.kind != second.kind) {
        return false;
    }
    if (first.severity != second.severity) {
        return first.severity < second.severity;
    }
    if (first.kind == FindingKind::race) {
        return reach_of_race(first) > reach_of_race(second);
    }
    return first.kind == FindingKind::out_of_bounds && first.facts.contains("writes") &&
           !second.facts.contains("writes");
}

// A read that came too early finds nothing there yet; the race is the cause.
bool follows_from_race(const Finding& read, const std::deque<Cause>& causes) {
    return read.kind == FindingKind::uninitialized_read &&
           std::ranges::any_of(causes, [&](const Cause& cause) {
               const Finding& race = cause.finding;
               return race.kind == FindingKind::race && race.severity != Severity::note &&
                      race.buffer == read.buffer && race.line != read.line &&
                      mentions_line(race, read.line);
           });
}

} // namespace

std::vector<FoldedCause> fold_causes(const std::deque<Cause>& causes) {
    constexpr std::size_t most_further_lines = 4;
    std::vector<FoldedCause> folded;
    for (const Cause& cause : causes) {
        if (follows_from_race(cause.finding, causes)) {
            continue;
        }
        const auto same = std::ranges::find_if(
            folded, [&](const FoldedCause& each) { return one_mistake(*each.cause, cause); });
        if (same == folded.end()) {
            folded.push_back({&cause, {}});
            continue;
        }
        const Cause* lesser = &cause;
        if (tells_it_better(cause.finding, same->cause->finding)) {
            std::swap(lesser, same->cause);
        }
        const SourceLine line = lesser->finding.line;
        if (line.known() && same->further_lines.size() < most_further_lines &&
            std::ranges::find(same->further_lines, line) == same->further_lines.end()) {
            same->further_lines.push_back(line);
        }
    }
    for (FoldedCause& each : folded) {
        std::erase_if(each.further_lines,
                      [&](SourceLine line) { return mentions_line(each.cause->finding, line); });
    }
    return folded;
}

} // namespace warpglass::checks::device

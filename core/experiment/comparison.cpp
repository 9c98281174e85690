#include "core/experiment/comparison.h"

#include "core/explain/explain.h"
#include "core/explain/language.h"
#include "core/recording/costs.h"
#include "core/recording/queries.h"
#include "core/source/parameters.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace warpglass::experiment {
namespace {

using Topic = Fact::Topic;

constexpr std::size_t most_compared = 50; // launches, and buffers

// Each run gives its own side of the facts, and those about the same thing share a row.
class FactSheet {
public:
    using Side = std::string Fact::*;

    void put(Side side, Topic topic, const std::string& subject, std::string text) {
        auto fact = std::ranges::find_if(facts_, [&](const Fact& other) {
            return other.topic == topic && other.subject == subject && (other.*side).empty();
        });
        if (fact == facts_.end()) {
            fact = facts_.insert(fact, {topic, subject});
        }
        (*fact).*side = std::move(text);
    }

    std::vector<Fact> sorted() {
        std::ranges::stable_sort(facts_, {}, &Fact::topic);
        return facts_;
    }

private:
    std::vector<Fact> facts_;
};

std::string launch_fact(const Launch& launch, const std::function<bool(FindingKind)>& tells) {
    std::string text = launch.kernel + launch_text(launch.shape);
    if (!launch.started) {
        text = explain::phrase(tells(FindingKind::launch_failed) ? "compared-refused"
                                                                 : "compared-not-run",
                               {{"launch", text}});
    }
    if (launch.children_started + launch.children_failed != 0 &&
        tells(FindingKind::child_launch_failed)) {
        text = explain::phrase("compared-children",
                               {{"launch", text},
                                {"started", std::to_string(launch.children_started)},
                                {"refused", std::to_string(launch.children_failed)}});
    }
    return text;
}

void put_launches(FactSheet& sheet, FactSheet::Side side, const Recording& run,
                  const std::function<bool(FindingKind)>& tells) {
    std::size_t number = 0;
    Costs costs;
    std::optional<double> milliseconds;
    for (const LaunchId id : host_launches(run)) {
        const Launch& launch = run.launches[id];
        if (++number <= most_compared) {
            sheet.put(side, Topic::launch, std::to_string(number), launch_fact(launch, tells));
        }
        costs += total_costs(launch);
        if (launch.gpu_milliseconds) {
            milliseconds = milliseconds.value_or(0) + *launch.gpu_milliseconds;
        }
    }
    if (milliseconds) {
        sheet.put(side, Topic::gpu_time, "", fmt::format("{:.3f} ms", *milliseconds));
    }
    sheet.put(side, Topic::requests, "", std::to_string(costs.requests()));
    sheet.put(side, Topic::sectors, "", std::to_string(costs.sectors));
    if (costs.shared_requests != 0) {
        sheet.put(side, Topic::bank_conflicts, "", std::to_string(costs.bank_conflicts));
    }
}

void put_run(FactSheet& sheet, FactSheet::Side side, const Recording& run,
             const std::function<bool(FindingKind)>& tells) {
    sheet.put(side, Topic::result, "", explain::verdict_of(run).headline);
    sheet.put(side, Topic::engine, "", engine_label(run));
    sheet.put(side, Topic::build, "",
              explain::phrase(run.build == BuildKind::optimised ? "compared-optimised"
                                                                : "compared-as-written"));
    if (run.engine == Engine::sim) {
        sheet.put(side, Topic::seed, "", std::to_string(run.seed));
    }
    for (const source::Parameter& parameter : source::find_parameters(run.sources)) {
        sheet.put(side, Topic::parameter, parameter.name, parameter.text());
    }
    put_launches(sheet, side, run, tells);
    for (const Finding& finding : run.findings) {
        if (!finding.follows_from && tells(finding.kind)) {
            sheet.put(side, Topic::finding, std::string(name_of(finding.kind)), finding.title);
        }
    }
}

bool holds_results(const Buffer& buffer) {
    return buffer.kind != BufferKind::shared && buffer.kind != BufferKind::device_heap &&
           !buffer.library_owned;
}

std::string value_or_nothing(const Values& values, std::uint64_t index) {
    return index < values.size() ? values.text(index) : explain::phrase("compared-missing");
}

void put_values(FactSheet& sheet, const Recording& left, const Recording& right) {
    // A program that allocates in a loop has too many buffers to look for each one's counterpart.
    std::map<std::string_view, std::int64_t> unmatched;
    for (const Buffer& buffer : right.buffers) {
        unmatched[buffer.name] += holds_results(buffer) ? 1 : 0;
    }
    std::size_t listed = 0;
    for (BufferId id = 0; id < left.buffers.size() && listed < most_compared; ++id) {
        if (!holds_results(left.buffers[id]) || unmatched[left.buffers[id].name]-- <= 0) {
            continue;
        }
        ++listed;
        const Output both = held_against(left, id, right);
        const auto side_text = [&](const Values& values) {
            if (both.wrong_indices.empty()) {
                return explain::phrase("compared-same", {{"count", std::to_string(values.size())}});
            }
            const std::uint64_t first = both.wrong_indices.front();
            return explain::phrase("compared-different",
                                   {{"different", std::to_string(both.wrong_indices.size())},
                                    {"count", std::to_string(both.count)},
                                    {"index", std::to_string(first)},
                                    {"value", value_or_nothing(values, first)}});
        };
        sheet.put(&Fact::left, Topic::values, both.name, side_text(both.actual));
        sheet.put(&Fact::right, Topic::values, both.name, side_text(both.expected));
    }
}

// From the start of the first line that differs; or of the first line, if none does.
void put_printed(FactSheet& sheet, std::string_view left, std::string_view right) {
    constexpr std::size_t longest = 200;
    if (left.empty() && right.empty()) {
        return;
    }
    const auto same =
        static_cast<std::size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
    const std::size_t line = left == right ? 0 : left.substr(0, same).rfind('\n') + 1;
    const std::size_t start =
        left == right ? 0 : std::max(line, same - std::min(same, longest / 8));
    for (const auto& [side, text] :
         {std::pair{&Fact::left, left}, std::pair{&Fact::right, right}}) {
        const std::string_view rest = text.substr(start, longest);
        sheet.put(side, Topic::printed, "",
                  (start != 0 ? "… " : "") + std::string(rest.substr(0, rest.find('\n'))));
    }
}

} // namespace

std::vector<Fact> compare_runs(const Recording& left, const Recording& right,
                               const std::function<bool(FindingKind)>& tells) {
    FactSheet sheet;
    put_run(sheet, &Fact::left, left, tells);
    put_run(sheet, &Fact::right, right, tells);
    put_values(sheet, left, right);
    put_printed(sheet, left.standard_output, right.standard_output);
    return sheet.sorted();
}

std::optional<BufferId> counterpart(const Recording& own, BufferId buffer, const Recording& other) {
    const Buffer& wanted = own.buffers.at(buffer);
    const auto alike = [&](const Buffer& candidate) {
        return candidate.name == wanted.name && holds_results(candidate) == holds_results(wanted);
    };
    auto earlier = std::count_if(own.buffers.begin(), own.buffers.begin() + buffer, alike);
    for (BufferId id = 0; id < other.buffers.size(); ++id) {
        if (alike(other.buffers[id]) && earlier-- == 0) {
            return id;
        }
    }
    return std::nullopt;
}

Output held_against(const Recording& own, BufferId buffer, const Recording& other) {
    const Buffer& mine = own.buffers.at(buffer);
    Output both{
        .name = mine.name, .buffer = buffer, .actual = {mine.element.scalar, mine.contents}};
    if (const std::optional<BufferId> id = counterpart(own, buffer, other)) {
        both.expected = {other.buffers[*id].element.scalar, other.buffers[*id].contents};
    }
    const std::uint64_t shared = std::min(both.actual.size(), both.expected.size());
    const bool same_type = both.actual.type == both.expected.type;
    both.count = std::max(both.actual.size(), both.expected.size());
    for (std::uint64_t index = 0; index < both.count; ++index) {
        const bool same = index < shared &&
                          (same_type ? both.actual.bits(index) == both.expected.bits(index)
                                     : both.actual.number(index) == both.expected.number(index));
        if (!same) {
            both.wrong_indices.push_back(index);
        }
    }
    return both;
}

} // namespace warpglass::experiment

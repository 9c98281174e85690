#include "core/experiment/seeds.h"

#include "core/explain/language.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <string_view>

namespace warpglass::experiment {
namespace {

constexpr std::size_t kept_values = 16384;
constexpr std::size_t kept_lines = 200;
constexpr std::size_t values_in_a_label = 3;

void fold_into(std::size_t& fingerprint, std::string_view bytes) {
    constexpr std::size_t odd_multiplier = 1099511628211U;
    fingerprint = fingerprint * odd_multiplier + std::hash<std::string_view>{}(bytes);
}

std::set<BufferId> result_buffers(const Recording& recording) {
    std::set<BufferId> ids;
    for (const ApiCall& call : recording.calls) {
        if (call.kind == ApiCall::Kind::copy_out && call.buffer) {
            ids.insert(*call.buffer);
        }
    }
    for (BufferId id = 0; id < recording.buffers.size(); ++id) {
        const BufferKind kind = recording.buffers[id].kind;
        if (kind == BufferKind::managed || kind == BufferKind::pinned) {
            ids.insert(id);
        }
    }
    return ids;
}

std::vector<std::string> first_lines(std::string_view text) {
    std::vector<std::string> lines;
    while (!text.empty() && lines.size() < kept_lines) {
        const std::size_t end = std::min(text.find('\n'), text.size());
        lines.emplace_back(text.substr(0, std::min(end, kept_lines)));
        text.remove_prefix(std::min(end + 1, text.size()));
    }
    return lines;
}

} // namespace

std::string SeedTally::Part::text(std::size_t index) const {
    if (index < lines.size()) {
        return explain::phrase("seed-prints", {{"line", lines[index]}});
    }
    if (index >= values.size()) {
        return {};
    }
    return values.size() == 1 ? fmt::format("{} = {}", name, values.text(index))
                              : fmt::format("{}[{}] = {}", name, index, values.text(index));
}

SeedTally::Kept SeedTally::kept_of(const Recording& recording) {
    Kept kept{.group = {.seeds = {recording.seed}, .outcome = outcome_of(recording)}};
    fold_into(kept.fingerprint, name_of(recording.status));
    const auto add_values = [&](const std::string& name, Scalar type, const Bytes& bytes) {
        fold_into(kept.fingerprint, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
        const std::size_t length = std::min(bytes.size(), kept_values * size_of(type));
        kept.parts.push_back({name, {type, Bytes(bytes.data(), bytes.data() + length)}});
    };
    bool printed = recording.outputs.empty();
    for (const Output& output : recording.outputs) {
        printed |= output.is_text;
        if (!output.is_text) {
            add_values(output.name, output.actual.type, output.actual.bytes);
        }
    }
    if (recording.outputs.empty()) {
        for (const BufferId id : result_buffers(recording)) {
            const Buffer& buffer = recording.buffers.at(id);
            add_values(buffer.name, buffer.element.scalar, buffer.contents);
        }
    }
    if (printed) {
        fold_into(kept.fingerprint, recording.standard_output);
        kept.parts.push_back({.lines = first_lines(recording.standard_output)});
    }
    return kept;
}

void SeedTally::add(const Recording& recording) {
    Kept kept = kept_of(recording);
    const auto same = std::ranges::find(kept_, kept.fingerprint, &Kept::fingerprint);
    if (same == kept_.end()) {
        kept_.push_back(std::move(kept));
    } else {
        same->group.seeds.push_back(recording.seed);
    }
    ++runs_;
}

std::string SeedTally::text_at(const Kept& kept, Spot spot) {
    return spot.part < kept.parts.size() ? kept.parts[spot.part].text(spot.index) : std::string();
}

// The first places where the results differ, in the first part that has any. A lone result is
// shown by its first values.
std::vector<SeedTally::Spot> SeedTally::telling_spots(const Members& members,
                                                      std::size_t most_values) const {
    std::vector<Spot> spots;
    const std::vector<Part>& parts = kept_[members.front()].parts;
    for (std::size_t part = 0; part < parts.size() && spots.empty(); ++part) {
        const Part& own = parts[part];
        const std::size_t most = own.lines.empty() ? most_values : 1;
        for (std::size_t index = 0; index < own.size() && spots.size() < most; ++index) {
            const auto differs = [&](std::size_t member) {
                const Kept& other = kept_[member];
                const Part* theirs = part < other.parts.size() ? &other.parts[part] : nullptr;
                if (theirs == nullptr || index >= theirs->size() ||
                    own.lines.empty() != theirs->lines.empty()) {
                    return true;
                }
                return own.lines.empty() ? theirs->values.bits(index) != own.values.bits(index)
                                         : theirs->lines[index] != own.lines[index];
            };
            if (kept_.size() == 1 || std::ranges::any_of(members, differs)) {
                spots.push_back({part, index});
            }
        }
    }
    return spots;
}

// Each round adds values to the labels of those results that still look alike.
SeedTally::Labels SeedTally::labels(std::size_t rounds, std::size_t values_a_round) const {
    Labels labels{std::vector<std::string>(kept_.size()), {Members(kept_.size())}};
    std::iota(labels.alike.front().begin(), labels.alike.front().end(), 0);
    for (std::size_t round = 0; round < rounds; ++round) {
        std::map<std::string, Members> by_label;
        for (const Members& members : labels.alike) {
            const std::vector<Spot> spots = telling_spots(members, values_a_round);
            for (const std::size_t member : members) {
                std::string& label = labels.texts[member];
                for (const Spot spot : spots) {
                    const std::string text = text_at(kept_[member], spot);
                    label += label.empty() || text.empty() ? text : ", " + text;
                }
                by_label[label].push_back(member);
            }
        }
        labels.alike.clear();
        for (auto& [label, members] : by_label) {
            if (members.size() > 1) {
                labels.alike.push_back(std::move(members));
            }
        }
    }
    return labels;
}

std::vector<SeedGroup> SeedTally::groups() const {
    if (kept_.empty()) {
        return {};
    }
    // The same values in every row compare best, if they tell the rows apart.
    Labels chosen = labels(1, values_in_a_label);
    const bool by_count = !chosen.alike.empty();
    if (by_count) {
        chosen = labels(values_in_a_label, 1);
    }
    std::vector<SeedGroup> groups;
    for (std::size_t member = 0; member < kept_.size(); ++member) {
        SeedGroup& group = groups.emplace_back(kept_[member].group);
        group.label = chosen.texts[member];
        // A lone result's first values may well be its right ones.
        const bool lone_and_wrong = kept_.size() == 1 && group.outcome.wrong > 0;
        if (group.label.empty() || group.outcome.result == Result::undecided || lone_and_wrong) {
            group.label = group.outcome.headline;
        } else if (by_count && group.outcome.wrong == 0) {
            group.label = explain::phrase("seed-right");
        } else if (by_count && group.outcome.wrong) {
            group.label =
                explain::phrase("seed-wrong", {{"count", std::to_string(*group.outcome.wrong)},
                                               {"values", group.label}});
        }
    }
    std::ranges::stable_sort(groups, std::greater(),
                             [](const SeedGroup& group) { return group.seeds.size(); });
    return groups;
}

} // namespace warpglass::experiment

// A run in one line. Lessons show the headline and the symptom while they still hide the cause, so
// those two say only what anyone can see in the threads and the values.
#include "core/explain/explain.h"
#include "core/explain/language.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace warpglass::explain {
namespace {

using Tone = Verdict::Tone;

struct Tally {
    std::uint64_t count = 0;
    std::uint64_t wrong = 0;
    const Output* first = nullptr;
    const Output* first_wrong = nullptr;
};

Tally tally_of(const Recording& recording, bool of_text) {
    Tally tally;
    for (const Output& output : recording.outputs) {
        if (output.is_text == of_text) {
            tally.count += output.count;
            tally.wrong += output.wrong_indices.size();
            tally.first = tally.first != nullptr ? tally.first : &output;
            if (tally.first_wrong == nullptr && !output.wrong_indices.empty()) {
                tally.first_wrong = &output;
            }
        }
    }
    return tally;
}

std::string detail_sentence(std::string text) {
    if (!text.empty()) {
        text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
        text += text.ends_with('.') ? "" : ".";
    }
    return text;
}

std::string number_shown(const Output& output, const Values& values, std::uint64_t index) {
    return output.hexadecimal && !is_floating(values.type)
               ? fmt::format("{:#x}", values.bits(index))
               : values.text(index);
}

std::string first_wrong_value(const Output& output) {
    const std::uint64_t index = output.wrong_indices.front();
    const std::string place =
        output.count == 1 ? output.name : fmt::format("{}[{}]", output.name, index);
    if (output.actual.size() == 0 && !output.remark.empty()) {
        return detail_sentence(output.remark);
    }
    if (index >= output.actual.size() || index >= output.expected.size()) {
        return phrase("wrong-count", {{"name", output.name},
                                      {"held", std::to_string(output.actual.size())},
                                      {"count", std::to_string(output.count)}});
    }
    return phrase("wrong-value", {{"place", place},
                                  {"actual", number_shown(output, output.actual, index)},
                                  {"expected", number_shown(output, output.expected, index)}});
}

std::string first_wrong_line(const Output& output) {
    constexpr std::size_t longest_quoted = 40;
    const std::uint64_t index = output.wrong_indices.front();
    if (index >= output.actual_lines.size()) {
        return index == 0 ? phrase("nothing-printed")
                          : phrase("text-short", {{"lines", std::to_string(index)}});
    }
    if (index >= output.expected_lines.size()) {
        return phrase("text-long", {{"lines", std::to_string(index)}});
    }
    const std::string& actual = output.actual_lines[index];
    const std::string& expected = output.expected_lines[index];
    if (std::max(actual.size(), expected.size()) > longest_quoted) {
        return phrase("text-differs", {{"line", std::to_string(index + 1)}});
    }
    return phrase("line-differs", {{"actual", actual}, {"expected", expected}});
}

struct Started {
    std::uint64_t launches = 0;
    std::uint64_t threads = 0;
};

Started started_by_host(const Recording& recording) {
    Started started;
    for (const Launch& launch : recording.launches) {
        if (!launch.parent) {
            ++started.launches;
            started.threads += launch.started ? launch.shape.threads() : 0;
        }
    }
    return started;
}

// Empty unless fewer threads ran than in the solution.
std::string missing_threads(const Recording& recording) {
    const Started started = started_by_host(recording);
    std::uint64_t needed = 0;
    for (const SolutionLaunch& launch : recording.solution_launches) {
        needed += launch.shape.threads();
    }
    const bool has_children = std::ranges::any_of(recording.launches, [](const Launch& launch) {
        return launch.children_started + launch.children_failed != 0;
    });
    if (started.threads >= needed || has_children) {
        return {};
    }
    return phrase(started.threads == 0 ? "no-threads" : "few-threads",
                  {{"launches", std::to_string(started.launches)},
                   {"threads", std::to_string(started.threads)},
                   {"needed", std::to_string(needed)}});
}

std::string wrong_values_headline(const Tally& values) {
    if (values.count == 1) {
        return phrase("result-wrong");
    }
    return phrase(
        values.wrong == values.count ? "all-wrong" : "some-wrong",
        {{"wrong", std::to_string(values.wrong)}, {"count", std::to_string(values.count)}});
}

Verdict verdict_of_unfinished(const Recording& recording) {
    const std::string detail = detail_sentence(translated(recording.status_detail));
    if (recording.status == Status::compile_error) {
        const SourceLine line =
            recording.findings.empty() ? SourceLine{} : recording.findings[0].line;
        return {Tone::wrong, phrase("no-compile"),
                line.known() ? phrase("first-error", {{"line", std::to_string(line.line)}})
                             : phrase("nothing-ran")};
    }
    if (recording.status == Status::crashed) {
        return {Tone::wrong, phrase("program-crashed"),
                detail.empty() ? "" : phrase("ended-by", {{"signal", recording.status_detail}})};
    }
    if (recording.status == Status::unsupported) {
        return {Tone::neutral, phrase("not-simulated"), phrase("needs-gpu")};
    }
    if (recording.stopped) {
        return {Tone::neutral, phrase("stopped"), phrase("stopped-early")};
    }
    return {Tone::wrong, phrase("hit-limit"), detail};
}

Verdict verdict_of_finished(const Recording& recording, std::uint64_t mistakes) {
    const Tally values = tally_of(recording, false);
    const Tally text = tally_of(recording, true);
    if (values.first_wrong != nullptr) {
        const std::string threads = values.count > 1 ? missing_threads(recording) : "";
        return {Tone::wrong, wrong_values_headline(values),
                threads.empty() ? first_wrong_value(*values.first_wrong) : threads};
    }
    if (text.first_wrong != nullptr) {
        return {Tone::wrong, phrase("text-wrong"),
                values.first != nullptr ? phrase("device-right", {{"name", values.first->name}})
                                        : first_wrong_line(*text.first_wrong)};
    }
    const bool compared = !recording.outputs.empty();
    if (mistakes != 0) {
        const Facts facts{{"mistakes", std::to_string(mistakes)}};
        return compared ? Verdict{Tone::wrong, phrase("right-by-luck"), phrase("got-away", facts)}
                        : Verdict{Tone::wrong, phrase("mistakes-found", facts)};
    }
    if (recording.exit_code.value_or(0) != 0) {
        return {Tone::wrong, phrase("exit-code", {{"code", std::to_string(*recording.exit_code)}}),
                phrase("see-console")};
    }
    const std::string checks = recording.checks_pending ? phrase("checks-pending")
                               : recording.gaps.empty() ? phrase("no-mistake")
                                                        : phrase("partly-checked");
    if (!compared) {
        return {Tone::neutral, phrase("ran-to-end"), checks};
    }
    return {Tone::right,
            values.count > 1    ? phrase("all-right", {{"count", std::to_string(values.count)}})
            : values.count == 1 ? phrase("result-right")
                                : phrase("text-right"),
            checks};
}

} // namespace

Verdict verdict_of(const Recording& recording) {
    const auto mistakes = static_cast<std::uint64_t>(
        std::ranges::count_if(recording.findings, [](const Finding& finding) {
            return finding.severity != Severity::note && !finding.follows_from;
        }));
    Verdict verdict = recording.status == Status::finished
                          ? verdict_of_finished(recording, mistakes)
                          : verdict_of_unfinished(recording);
    if (mistakes != 0) {
        verdict.cause = first_sentence(recording.findings.front().message);
    }
    return verdict;
}

} // namespace warpglass::explain

// A run in one line. Lessons show the headline and the symptom while they still hide the cause, so
// those two say only what anyone can see in the threads and the values.
#include "core/explain/explain.h"
#include "core/explain/words/phrases.h"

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
        return fmt::format("`{}` holds {}, where {} are expected.", output.name,
                           counted(output.actual.size(), "value"), output.count);
    }
    return fmt::format("`{}` is {}; it should be {}.", place,
                       number_shown(output, output.actual, index),
                       number_shown(output, output.expected, index));
}

std::string first_wrong_line(const Output& output) {
    constexpr std::size_t longest_quoted = 40;
    const std::uint64_t index = output.wrong_indices.front();
    if (index >= output.actual_lines.size()) {
        return index == 0 ? "Nothing was printed."
                          : fmt::format("The text stops after {}.", counted(index, "line"));
    }
    if (index >= output.expected_lines.size()) {
        return fmt::format("The text should stop after {}.", counted(index, "line"));
    }
    const std::string& actual = output.actual_lines[index];
    const std::string& expected = output.expected_lines[index];
    if (std::max(actual.size(), expected.size()) > longest_quoted) {
        return fmt::format("The first difference is in line {} of the text.", index + 1);
    }
    return fmt::format("It printed `{}` in place of `{}`.", actual, expected);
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
    return fmt::format(
        "The {} started {}; the solution starts {}.", started.launches == 1 ? "launch" : "program",
        started.threads == 0 ? "no threads" : counted(started.threads, "thread"), needed);
}

std::string wrong_values_headline(const Tally& values) {
    if (values.count == 1) {
        return "The result is wrong.";
    }
    if (values.wrong == values.count) {
        return fmt::format("All {} values are wrong.", values.count);
    }
    return fmt::format("{} of {} values {} wrong.", values.wrong, values.count,
                       values.wrong == 1 ? "is" : "are");
}

Verdict verdict_of_unfinished(const Recording& recording) {
    const std::string detail = detail_sentence(recording.status_detail);
    if (recording.status == Status::compile_error) {
        const SourceLine line =
            recording.findings.empty() ? SourceLine{} : recording.findings[0].line;
        return {Tone::wrong, "The program does not compile.",
                line.known() ? fmt::format("The first error is on line {}.", line.line)
                             : "Nothing ran."};
    }
    if (recording.status == Status::crashed) {
        return {Tone::wrong, "The program crashed.",
                detail.empty() ? "" : fmt::format("It was ended by {}.", recording.status_detail)};
    }
    if (recording.status == Status::unsupported) {
        return {Tone::neutral, "The simulator cannot run this program.",
                "It needs a real GPU. That is no mistake of yours."};
    }
    if (recording.stopped) {
        return {Tone::neutral, "Stopped.", "The run was stopped before the program ended."};
    }
    return {Tone::wrong, "The program hit a limit.", detail};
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
        return {
            Tone::wrong, "The printed text is wrong.",
            values.first != nullptr
                ? fmt::format("Yet every value of `{}` on the device is right.", values.first->name)
                : first_wrong_line(*text.first_wrong)};
    }
    const bool compared = !recording.outputs.empty();
    if (mistakes != 0) {
        return compared ? Verdict{Tone::wrong, "The results are right, but the program is not.",
                                  fmt::format("The checks found {} that this run got away with.",
                                              counted(mistakes, "mistake"))}
                        : Verdict{Tone::wrong, fmt::format("The checks found {}.",
                                                           counted(mistakes, "mistake"))};
    }
    if (recording.exit_code.value_or(0) != 0) {
        return {Tone::wrong,
                fmt::format("The program failed with exit code {}.", *recording.exit_code),
                "The checks found no mistake; the console may say why."};
    }
    const char* checks = recording.checks_pending ? "Some checks are still running."
                         : recording.gaps.empty() ? "The checks found no mistake."
                                                  : "Only part of the run could be checked.";
    if (!compared) {
        return {Tone::neutral, "The program ran to its end.", checks};
    }
    return {Tone::right,
            values.count > 1    ? fmt::format("All {} values are right.", values.count)
            : values.count == 1 ? "The result is right."
                                : "The printed text is right.",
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

#include "core/explain/findings/compiler_messages.h"

#include "core/explain/words/phrases.h"
#include "core/explain/words/texts.h"

#include <cxxabi.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <memory>
#include <sstream>

namespace warpglass::explain {
namespace {

// After the first few, errors mostly come from the compiler having lost its way.
constexpr std::size_t most_compile_errors = 12;

constexpr std::array<std::string_view, 10> error_patterns{"): error: {words}",
                                                          "): error #{number}: {words}",
                                                          "catastrophic error: {words}",
                                                          "fatal error: {words}",
                                                          ": error: {words}",
                                                          "error   : {words}",
                                                          "fatal   : {words}",
                                                          ": cannot find -l{rest}",
                                                          ": undefined reference{rest}",
                                                          ": multiple definition{rest}"};

// `name(12)`, `name:12` or `line 12 of name`, for one of the learner's files.
SourceLine place_in(std::string_view message, const std::vector<SourceFile>& files) {
    for (std::uint32_t file = 0; file < files.size(); ++file) {
        const std::string& name = files[file].name;
        for (const std::string& pattern :
             {name + "({line})", name + ":{line}", "line {line} of " + name}) {
            const auto facts = match(pattern, message);
            const std::size_t at = message.find(name);
            if (!facts || (at > 0 && message[at - 1] != '/' && message[at - 1] != ' ')) {
                continue;
            }
            const std::string& digits = facts->at("line");
            SourceLine line{file, 0};
            std::from_chars(digits.data(), digits.data() + digits.size(), line.line);
            if (line.known()) {
                return line;
            }
        }
    }
    return {};
}

// ptxas and nvlink speak of `_Z5scalePf`.
std::string demangled_words(std::string words) {
    for (std::size_t at = words.find("'_Z"); at != std::string::npos;
         at = words.find("'_Z", at + 1)) {
        const std::string symbol = words.substr(at + 1, words.find('\'', at + 1) - at - 1);
        const std::unique_ptr<char, decltype(&std::free)> name(
            abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
        if (name) {
            words.replace(at + 1, symbol.size(), name.get());
        }
    }
    return words;
}

std::string error_words(std::string_view message) {
    if (message.starts_with(' ') || message.starts_with("collect2")) {
        return {}; // quoted source, or the linker's driver summing up
    }
    for (const std::string_view pattern : error_patterns) {
        if (auto facts = match(pattern, message)) {
            return facts->contains("words") ? demangled_words(facts->at("words"))
                                            : fill(pattern.substr(2), *facts);
        }
    }
    return {};
}

// Of the pattern without its `{facts}`.
std::size_t fixed_length(std::string_view pattern) {
    std::size_t length = 0;
    bool in_fact = false;
    for (const char letter : pattern) {
        in_fact = in_fact || letter == '{';
        length += in_fact ? 0 : 1;
        in_fact = in_fact && letter != '}';
    }
    return length;
}

// Gives the finding the text with the longest pattern that fits, if there is one.
bool choose_text(const std::string& words, bool is_error, Finding& finding) {
    std::size_t longest = 0;
    for (const auto& [key, text] : installed_texts().all()) {
        for (const std::string& pattern : text.matches) {
            auto facts = is_error == (key.first == FindingKind::compile_error)
                             ? match(pattern, words)
                             : std::nullopt;
            if (facts && fixed_length(pattern) > longest) {
                longest = fixed_length(pattern);
                finding.kind = key.first;
                finding.variant = key.second;
                finding.facts = std::move(*facts);
            }
        }
    }
    finding.facts["words"] = words;
    return longest != 0;
}

// nvcc puts the types that it complains of on a line of their own.
std::string with_types_joined(std::string output) {
    for (const std::string_view opening : {" operand types are:", " argument types are:"}) {
        for (std::size_t at = output.find(opening); at != std::string::npos;
             at = output.find(opening, at + opening.size())) {
            const std::size_t end_of_error = output.find_last_not_of(" \n", at) + 1;
            output.replace(end_of_error, at - end_of_error, ";");
            at = end_of_error;
        }
    }
    return output;
}

Finding compile_error(const std::string& words, SourceLine line) {
    Finding finding;
    finding.kind = FindingKind::compile_error;
    finding.line = line;
    choose_text(words, true, finding);
    return finding;
}

} // namespace

std::vector<Finding> compiler_findings(const Recording& recording) {
    const bool failed = recording.status == Status::compile_error;
    std::vector<Finding> found;
    std::istringstream output(with_types_joined(recording.compiler_output));
    std::string last_words = recording.status_detail;
    for (std::string message;
         std::getline(output, message) && found.size() < most_compile_errors;) {
        const SourceLine line = place_in(message, recording.sources);
        const std::string words = error_words(message);
        last_words = message.empty() ? last_words : message;
        if (!failed) {
            const auto warning = match("): warning #{number}: {words}", message);
            Finding finding{.severity = Severity::warning, .line = line};
            finding.call = static_cast<std::uint32_t>(recording.calls.size());
            if (warning && line.known() && choose_text(warning->at("words"), false, finding)) {
                found.push_back(std::move(finding));
            }
        } else if (!words.empty()) {
            found.push_back(compile_error(words, line));
        } else if (!found.empty() && !found.back().line.known() && message.starts_with(' ')) {
            found.back().line = line; // the error is in a header, and this line led there
        }
    }
    if (failed && found.empty()) {
        found.push_back(compile_error(last_words, {}));
    }
    return found;
}

} // namespace warpglass::explain

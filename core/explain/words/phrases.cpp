#include "core/explain/words/phrases.h"

#include <algorithm>

namespace warpglass::explain {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

// `placeholder` is what stands between the braces.
std::optional<std::string> expand_placeholder(std::string_view placeholder, const Facts& facts) {
    const std::size_t mark = placeholder.find_first_of("|?");
    const auto fact = facts.find(std::string(placeholder.substr(0, mark)));
    if (fact == facts.end() || fact->second.empty()) {
        return std::nullopt;
    }
    if (mark == nowhere) {
        return fact->second;
    }
    const std::string_view forms = placeholder.substr(mark + 1);
    const std::size_t bar = forms.find('|');
    std::string word(forms.substr(0, bar));
    if (fact->second != "1") {
        word = bar == nowhere ? word + "s" : std::string(forms.substr(bar + 1));
    }
    return placeholder[mark] == '|' ? fact->second + " " + word : word;
}

struct Filled {
    std::string text;
    bool whole = true;
};

Filled fill_placeholders(std::string_view text, const Facts& facts) {
    Filled filled;
    while (!text.empty()) {
        const std::size_t close = text.starts_with('{') ? text.find('}') : nowhere;
        if (text.starts_with("{{") || text.starts_with("}}")) {
            filled.text += text.front();
            text.remove_prefix(2);
        } else if (close != nowhere) {
            const auto value = expand_placeholder(text.substr(1, close - 1), facts);
            filled.text += value.value_or(std::string(text.substr(0, close + 1)));
            filled.whole = filled.whole && value;
            text.remove_prefix(close + 1);
        } else {
            filled.text += text.front();
            text.remove_prefix(1);
        }
    }
    return filled;
}

} // namespace

std::string fill(std::string_view text, const Facts& facts) {
    std::string result;
    while (true) {
        const std::size_t open = text.find("[[");
        const std::size_t close = text.find("]]", open);
        if (close == nowhere) {
            return result + fill_placeholders(text, facts).text;
        }
        result += fill_placeholders(text.substr(0, open), facts).text;
        const Filled part = fill_placeholders(text.substr(open + 2, close - open - 2), facts);
        result += part.whole ? part.text : "";
        text.remove_prefix(close + 2);
    }
}

std::optional<Facts> match(std::string_view pattern, std::string_view text) {
    Facts facts;
    std::string name; // of the fact that ends where the next literal part starts
    while (true) {
        const std::size_t open = pattern.find('{');
        const std::string_view literal = pattern.substr(0, open);
        const std::size_t at = literal.empty() && !name.empty() ? text.size() : text.find(literal);
        if (at == nowhere) {
            return std::nullopt;
        }
        if (!name.empty()) {
            facts[name] = text.substr(0, at);
        }
        const std::size_t close = pattern.find('}', open);
        if (close == nowhere) {
            return facts;
        }
        text.remove_prefix(at + literal.size());
        name = pattern.substr(open + 1, close - open - 1);
        pattern.remove_prefix(close + 1);
    }
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return std::to_string(count) + " " + std::string(noun) + (count == 1 ? "" : "s");
}

std::string first_sentence(std::string_view text) {
    bool in_code = false;
    for (std::size_t at = 0; at + 1 < text.size(); ++at) {
        in_code = in_code != (text[at] == '`');
        if (!in_code && text.substr(at, 2) == ". ") {
            return std::string(text.substr(0, at + 1));
        }
    }
    return std::string(text);
}

} // namespace warpglass::explain

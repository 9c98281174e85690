// The texts under resources/explanations.
#pragma once

#include "core/explain/words/phrases.h"
#include "core/recording/finding.h"

#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace warpglass::explain {

struct Text {
    std::string title;
    std::string message;
    std::string why;
    std::string advice;
    std::string lesson;
    std::string repair;                         // the label of the edit that mends pasted code
    std::map<std::string, std::string> related; // by role
    std::vector<std::string> matches;           // the compiler's words that this text explains
};

class Texts {
public:
    using Key = std::pair<FindingKind, std::string>; // with the variant

    // Throws InputError, with the file and line, for a file that is not in the format.
    explicit Texts(const std::filesystem::path& folder);

    // Takes the texts of a folder in the same format, which need not have them all, or be there.
    // Throws as above.
    void translate(const std::filesystem::path& folder);

    // With the defaults of its kind filled in; only those for an unknown variant.
    [[nodiscard]] Text find(FindingKind kind, const std::string& variant) const;
    // Words that belong to no one kind; empty for an unknown name.
    [[nodiscard]] std::string phrase(const std::string& name) const;
    // With those that the checks have put into English in the texts' own words.
    [[nodiscard]] Facts reworded(Facts facts) const;
    // An English message in the texts' own words, or as it is if no pattern fits.
    [[nodiscard]] std::string message(const std::string& english) const;
    [[nodiscard]] bool translated() const { return translated_; }
    // As they are written, without defaults.
    [[nodiscard]] const std::map<Key, Text>& all() const { return texts_; }

private:
    enum class Origin : std::uint8_t { original, translation };

    void read(const std::filesystem::path& file, Origin origin);

    std::map<Key, Text> texts_;
    std::map<std::string, std::string> related_; // for any kind
    std::map<std::string, std::string> phrases_;
    std::map<std::string, std::string> wordings_; // of facts, by their English pattern
    std::map<std::string, std::string> messages_; // likewise
    std::vector<std::string> worded_facts_;
    bool translated_ = false;
};

// In the language that use_languages() has chosen.
[[nodiscard]] const Texts& installed_texts();

} // namespace warpglass::explain

#include "core/explain/words/texts.h"

#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/explain/language.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <deque>
#include <mutex>
#include <set>

namespace warpglass::explain {
namespace {

constexpr std::int64_t texts_format = 1;

std::string on_one_line(std::string text) {
    std::ranges::replace(text, '\n', ' ');
    text.erase(text.find_last_not_of(' ') + 1);
    return text;
}

// A text that is left empty is yet to be translated.
void take_text(const toml::node& node, std::string& text) {
    if (std::string given = on_one_line(node.value_or(std::string())); !given.empty()) {
        text = std::move(given);
    }
}

void read_strings(const toml::array* array, std::vector<std::string>& strings) {
    if (array != nullptr) {
        for (const toml::node& each : *array) {
            strings.push_back(each.value_or(std::string()));
        }
    }
}

void read_named(const toml::table* table, std::map<std::string, std::string>& texts) {
    if (table != nullptr) {
        for (const auto& [name, text] : *table) {
            take_text(text, texts[std::string(name.str())]);
        }
    }
}

// Several files may add to one kind. A translation changes only what is shown.
void read_text(const toml::table& table, Text& text, bool original) {
    const auto read_field = [&](std::string_view key, std::string& field) {
        if (const toml::node* node = table.get(key)) {
            take_text(*node, field);
        }
    };
    read_field("title", text.title);
    read_field("message", text.message);
    read_field("why", text.why);
    read_field("advice", text.advice);

    read_field("repair", text.repair);
    read_named(table["related"].as_table(), text.related);
    if (original) {
        read_field("lesson", text.lesson);
        read_strings(table["matches"].as_array(), text.matches);
    }
}

toml::table parse_texts(const std::filesystem::path& file) {
    try {
        return toml::parse(read_text_file(file));
    } catch (const toml::parse_error& error) {
        throw InputError(fmt::format("{}:{}: {}", file.string(), error.source().begin.line,
                                     error.description()));
    }
}

std::set<std::filesystem::path> text_files_in(const std::filesystem::path& folder) {
    std::error_code error;
    std::set<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        if (entry.path().extension() == ".toml") {
            files.insert(entry.path());
        }
    }
    return files;
}

struct Fit {
    std::string_view wording;
    Facts parts;
};

std::optional<Fit> longest_fit(const std::map<std::string, std::string>& wordings,
                               const std::string& english) {
    std::optional<Fit> best;
    std::size_t longest = 0;
    for (const auto& [pattern, wording] : wordings) {
        std::optional<Facts> parts = match(pattern + '\0', english + '\0'); // to the very end
        if (parts && pattern.size() > longest && !wording.empty() &&
            fill(pattern, *parts) == english) {
            longest = pattern.size();
            best = {wording, std::move(*parts)};
        }
    }
    return best;
}

// Other threads may be reading any texts that were ever in use, so all of them are kept.
struct TextsInUse {
    std::mutex mutex;
    std::deque<Texts> all{Texts(resource_folder() / "explanations")};
};

TextsInUse& texts_in_use() {
    static TextsInUse texts;
    return texts;
}

} // namespace

Texts::Texts(const std::filesystem::path& folder) {
    const std::set<std::filesystem::path> files = text_files_in(folder);
    if (files.empty()) {
        throw InputError(fmt::format("{} holds no explanation texts", folder.string()));
    }
    for (const auto& file : files) {
        read(file, Origin::original);
    }
}

void Texts::translate(const std::filesystem::path& folder) {
    for (const auto& file : text_files_in(folder)) {
        read(file, Origin::translation);
        translated_ = true;
    }
}

void Texts::read(const std::filesystem::path& file, Origin origin) {
    const bool original = origin == Origin::original;
    const toml::table root = parse_texts(file);
    if (root["format"].value_or(std::int64_t{0}) != texts_format) {
        throw InputError(fmt::format("{}: `format` must be {}", file.string(), texts_format));
    }
    read_named(root["related"].as_table(), related_);
    read_named(root["phrases"].as_table(), phrases_);
    read_named(root["facts"].as_table(), wordings_);
    read_named(root["messages"].as_table(), messages_);
    read_strings(original ? root["worded"].as_array() : nullptr, worded_facts_);
    for (const auto& [name, node] : root) {
        if (!node.is_table() || name == "related" || name == "phrases" || name == "facts" ||
            name == "messages") {
            continue;
        }
        const auto kind = finding_kind_named(name.str());
        if (!kind) {
            throw InputError(fmt::format("{}:{}: there is no kind of finding called `{}`",
                                         file.string(), node.source().begin.line, name.str()));
        }
        read_text(*node.as_table(), texts_[{*kind, ""}], original);
        for (const auto& [variant, table] : *node.as_table()) {
            if (table.is_table() && variant != "related") {
                read_text(*table.as_table(), texts_[{*kind, std::string(variant.str())}], original);
            }
        }
    }
}

Text Texts::find(FindingKind kind, const std::string& variant) const {
    Text text;
    for (const std::string& name : {variant, std::string()}) {
        const auto entry = texts_.find({kind, name});
        if (entry == texts_.end()) {
            continue;
        }
        for (const auto field : {&Text::title, &Text::message, &Text::why, &Text::advice,
                                 &Text::lesson, &Text::repair}) {
            if ((text.*field).empty()) {
                text.*field = entry->second.*field;
            }
        }
        text.related.insert(entry->second.related.begin(), entry->second.related.end());
    }
    text.related.insert(related_.begin(), related_.end());
    return text;
}

std::string Texts::phrase(const std::string& name) const {
    const auto found = phrases_.find(name);
    return found == phrases_.end() ? std::string() : found->second;
}

Facts Texts::reworded(Facts facts) const {
    for (auto& [name, value] : facts) {
        if (std::ranges::count(worded_facts_, name) != 0) {
            if (const auto fit = longest_fit(wordings_, value)) {
                value = fill(fit->wording, fit->parts);
            }
        }
    }
    return facts;
}

// A part may be a message itself, as in "Replay of {message}".
std::string Texts::message(const std::string& english) const {
    std::optional<Fit> fit = translated_ ? longest_fit(messages_, english) : std::nullopt;
    if (!fit) {
        return english;
    }
    for (auto& [name, part] : fit->parts) {
        if (name == "message" && part != english) {
            part = message(part);
        }
    }
    return fill(fit->wording, fit->parts);
}

const Texts& installed_texts() {
    TextsInUse& texts = texts_in_use();
    const std::scoped_lock lock(texts.mutex);
    return texts.all.back();
}

void use_languages(const std::vector<std::string>& languages) {
    TextsInUse& texts = texts_in_use();
    const std::scoped_lock lock(texts.mutex);
    Texts translated = texts.all.front();
    for (auto language = languages.rbegin(); language != languages.rend(); ++language) {
        for (const std::filesystem::path& parent : {resource_folder(), data_folder()}) {
            translated.translate(parent / "explanations" / *language);
        }
    }
    texts.all.push_back(std::move(translated));
}

std::string phrase(const std::string& name, const Facts& facts) {
    return fill(installed_texts().phrase(name), facts);
}

std::string translated(const std::string& message) {
    return installed_texts().message(message);
}

} // namespace warpglass::explain

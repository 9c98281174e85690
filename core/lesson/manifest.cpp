#include "core/lesson/manifest.h"

#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/lesson/lesson.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace warpglass::lesson {

const toml::node* Section::find(std::string_view key) const {
    const toml::node* node = table_->get(key);
    manifest_->known_.insert(node);
    return node;
}

void Section::fail(std::string_view key, std::string_view message) const {
    const toml::node* node = table_->get(key);
    throw InputError(
        fmt::format("{}: {}", manifest_->place_of(node != nullptr ? *node : *table_), message));
}

std::string Section::required_text(std::string_view key) const {
    std::string value = text(key);
    if (value.empty()) {
        fail(key, fmt::format("'{0}' is missing: add {0} = \"...\"", key));
    }
    return value;
}

std::string Section::text(std::string_view key, std::string fallback) const {
    const toml::node* node = find(key);
    if (node == nullptr) {
        return fallback;
    }
    if (!node->is_string()) {
        fail(key, fmt::format("'{}' must be text in quotes", key));
    }
    return node->as_string()->get();
}

std::vector<std::string> Section::texts(std::string_view key) const {
    const toml::node* node = find(key);
    const toml::array* array = node != nullptr ? node->as_array() : nullptr;
    if (array == nullptr || (!array->empty() && !array->is_homogeneous(toml::node_type::string))) {
        fail(key, fmt::format("'{0}' must be a list of names: {0} = [\"...\"]", key));
    }
    std::vector<std::string> values;
    for (const toml::node& element : *array) {
        values.push_back(element.as_string()->get());
    }
    return values;
}

bool Section::flag(std::string_view key) const {
    const toml::node* node = find(key);
    if (node != nullptr && !node->is_boolean()) {
        fail(key, fmt::format("'{}' must be true or false, without quotes", key));
    }
    return node != nullptr && node->as_boolean()->get();
}

double Section::number(std::string_view key, std::optional<double> fallback) const {
    const toml::node* node = find(key);
    if (node == nullptr) {
        if (!fallback) {
            fail(key, fmt::format("'{0}' is missing: add {0} = NUMBER", key));
        }
        return *fallback;
    }
    if (node->is_integer()) {
        return static_cast<double>(node->as_integer()->get());
    }
    if (!node->is_floating_point() || !std::isfinite(node->as_floating_point()->get())) {
        fail(key, fmt::format("'{}' must be a number, without quotes", key));
    }
    return node->as_floating_point()->get();
}

std::string Section::number_text(std::string_view key) const {
    const double value = number(key);
    const auto* whole = find(key)->as_integer();
    return whole != nullptr ? std::to_string(whole->get()) : fmt::format("{}", value);
}

std::size_t Section::choice(std::string_view key,
                            const std::vector<std::string_view>& choices) const {
    const auto found = std::ranges::find(choices, text(key, std::string(choices.front())));
    if (found == choices.end()) {
        fail(key, fmt::format("'{}' must be \"{}\"", key, fmt::join(choices, "\" or \"")));
    }
    return static_cast<std::size_t>(found - choices.begin());
}

std::optional<Section> Section::table(std::string_view key) const {
    const toml::node* node = find(key);
    if (node == nullptr) {
        return std::nullopt;
    }
    if (!node->is_table()) {
        fail(key, fmt::format("'{0}' must be a table: {0} = {{ NAME = VALUE }}", key));
    }
    return Section(*manifest_, *node->as_table());
}

std::vector<Section> Section::tables(std::string_view key) const {
    const toml::node* node = find(key);
    std::vector<Section> sections;
    if (node == nullptr) {
        return sections;
    }
    if (!node->is_array_of_tables()) {
        fail(key, fmt::format("each {0} must begin with [[{0}]]", key));
    }
    for (const toml::node& element : *node->as_array()) {
        sections.emplace_back(*manifest_, *element.as_table());
    }
    return sections;
}

std::vector<std::string> Section::keys() const {
    std::vector<std::string> names;
    for (const auto& entry : *table_) {
        names.emplace_back(entry.first.str());
    }
    return names;
}

Manifest::Manifest(const std::filesystem::path& path) : path_(path) {
    try {
        root_ = toml::parse(read_text_file(path));
    } catch (const toml::parse_error& error) {
        throw InputError(fmt::format("{}:{}: {}", path.string(), error.source().begin.line,
                                     error.description()));
    }
    if (top().number("format", 0) > pack_format) {
        top().fail("format", fmt::format("this is format {}, and this Warpglass reads up to format "
                                         "{}: update Warpglass",
                                         top().number_text("format"), pack_format));
    }
    if (top().number("format", 0) < 1) {
        top().fail("format", fmt::format("begin the file with format = {}", pack_format));
    }
}

std::string Manifest::place_of(const toml::node& node) const {
    return fmt::format("{}:{}", path_.string(), std::max(node.source().begin.line, 1U));
}

std::vector<std::string> Manifest::unknown_keys() const {
    std::vector<std::string> warnings;
    list_unknown(root_, warnings);
    return warnings;
}

void Manifest::list_unknown(const toml::node& node, std::vector<std::string>& warnings) const {
    if (const toml::array* array = node.as_array()) {
        for (const toml::node& element : *array) {
            list_unknown(element, warnings);
        }
    } else if (const toml::table* table = node.as_table()) {
        for (const auto& [key, value] : *table) {
            if (known_.contains(&value)) {
                list_unknown(value, warnings);
            } else {
                warnings.push_back(fmt::format("{}: unknown key '{}'", place_of(value), key.str()));
            }
        }
    }
}

} // namespace warpglass::lesson

// A TOML manifest, read so that every complaint has its file and line.
#pragma once

#include <toml++/toml.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass::lesson {

class Manifest;

// One table. A key that is asked for counts as known; one of the wrong type throws InputError.
class Section {
public:
    Section(Manifest& manifest, const toml::table& table) : manifest_(&manifest), table_(&table) {}

    [[nodiscard]] std::string required_text(std::string_view key) const;
    [[nodiscard]] std::string text(std::string_view key, std::string fallback = {}) const;
    [[nodiscard]] std::vector<std::string> texts(std::string_view key) const;
    [[nodiscard]] bool flag(std::string_view key) const;
    // Without a fallback, the key is required.
    [[nodiscard]] double number(std::string_view key, std::optional<double> fallback = {}) const;
    // As a C++ literal, since a double cannot hold every integer.
    [[nodiscard]] std::string number_text(std::string_view key) const;
    // The index of the value in `choices`; 0 if the key is absent.
    [[nodiscard]] std::size_t choice(std::string_view key,
                                     const std::vector<std::string_view>& choices) const;

    [[nodiscard]] std::optional<Section> table(std::string_view key) const;
    [[nodiscard]] std::vector<Section> tables(std::string_view key) const;
    [[nodiscard]] std::vector<std::string> keys() const;

    // At the key's line, or the table's if it has no such key.
    [[noreturn]] void fail(std::string_view key, std::string_view message) const;

private:
    [[nodiscard]] const toml::node* find(std::string_view key) const;

    Manifest* manifest_;
    const toml::table* table_;
};

class Manifest {
public:
    // Throws InputError if it does not parse, or has a `format` that we cannot read.
    explicit Manifest(const std::filesystem::path& path);
    Manifest(const Manifest&) = delete;
    Manifest& operator=(const Manifest&) = delete;

    [[nodiscard]] Section top() { return {*this, root_}; }
    // A warning for each key that nobody has asked for.
    [[nodiscard]] std::vector<std::string> unknown_keys() const;

private:
    friend class Section;

    [[nodiscard]] std::string place_of(const toml::node& node) const;
    void list_unknown(const toml::node& node, std::vector<std::string>& warnings) const;

    std::filesystem::path path_;
    toml::table root_;
    std::set<const toml::node*> known_;
};

} // namespace warpglass::lesson

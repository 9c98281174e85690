#include "core/remote/places.h"

#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/remote/slurm.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <sstream>

namespace warpglass::remote {
namespace fs = std::filesystem;
namespace {

constexpr std::int64_t places_format = 1;

struct SlurmKey {
    const char* name;
    std::string SlurmSettings::*member;
};

constexpr std::array<SlurmKey, 5> slurm_keys{{{"partition", &SlurmSettings::partition},
                                              {"gres", &SlurmSettings::gres},
                                              {"time", &SlurmSettings::time},
                                              {"account", &SlurmSettings::account},
                                              {"mem", &SlurmSettings::memory}}};

void require_one_line(const std::string& text, std::string_view what) {
    constexpr std::size_t longest = 4096;
    if (text.size() > longest ||
        std::ranges::any_of(text, [](unsigned char letter) { return letter < ' '; })) {
        throw InputError(fmt::format("the {} must be one line of text", what));
    }
}

template <typename T> void read_key(const toml::table& table, const char* key, T& value) {
    if (const toml::node* node = table.get(key)) {
        if (!node->is<T>()) {
            throw InputError(fmt::format("line {}: {} takes {}", node->source().begin.line, key,
                                         std::is_same_v<T, bool> ? "true or false" : "a string"));
        }
        value = node->as<T>()->get();
    }
}

Place place_in(const toml::table& table) {
    Place place;
    read_key(table, "host", place.host);
    read_key(table, "program", place.program);
    read_key(table, "slurm", place.uses_slurm);
    for (const SlurmKey& key : slurm_keys) {
        read_key(table, key.name, place.slurm.*key.member);
    }
    check_place(place);
    return place;
}

std::vector<Place> places_in(const toml::table& top) {
    if (top["format"].value<std::int64_t>() != places_format) {
        throw InputError(fmt::format("this Warpglass reads `format = {}` only", places_format));
    }
    std::vector<Place> places;
    if (const toml::node* list = top.get("place")) {
        if (!list->is_array_of_tables()) {
            throw InputError("each place begins with [[place]]");
        }
        for (const toml::node& entry : *list->as_array()) {
            places.push_back(place_in(*entry.as_table()));
        }
    }
    return places;
}

void save_places(const std::vector<Place>& places) {
    toml::array list;
    for (const Place& place : places) {
        toml::table table{
            {"host", place.host}, {"program", place.program}, {"slurm", place.uses_slurm}};
        for (const SlurmKey& key : slurm_keys) {
            table.insert(key.name, place.slurm.*key.member);
        }
        list.push_back(std::move(table));
    }
    toml::table top{{"format", places_format}};
    if (!list.empty()) {
        top.insert("place", std::move(list));
    }
    std::ostringstream text;
    text << top << '\n';
    write_file(places_file(), text.str());
}

} // namespace

// ssh puts the name into a ProxyCommand, which a shell reads.
bool is_host_name(std::string_view text) {
    constexpr std::size_t longest = 300;
    const auto is_allowed = [](unsigned char letter) {
        return (letter < 128 && std::isalnum(letter) != 0) ||
               std::string_view("._-@:[]%/+").find(static_cast<char>(letter)) !=
                   std::string_view::npos;
    };
    return !text.empty() && text.size() <= longest && !text.starts_with('-') &&
           text.find("@-") == std::string_view::npos && text.find("/-") == std::string_view::npos &&
           std::ranges::all_of(text, is_allowed);
}

void check_place(const Place& place) {
    if (!place.host.empty() && !is_host_name(place.host)) {
        throw InputError(fmt::format("'{}' is no host: give a name from your ssh configuration, or "
                                     "USER@HOST, without options",
                                     place.host));
    }
    require_one_line(place.program, "remote program");
    if (place.program.empty()) {
        throw InputError("the remote program needs a name, such as warpglass");
    }
    for (const SlurmKey& key : slurm_keys) {
        require_one_line(place.slurm.*key.member, key.name);
    }
    if (!place.slurm.time.empty() && !slurm_duration(place.slurm.time)) {
        throw InputError(
            fmt::format("'{}' is no time limit: give minutes, or [DAYS-]HOURS:MINUTES:SECONDS",
                        place.slurm.time));
    }
}

std::string place_name(const Place& place) {
    if (!place.uses_slurm) {
        return place.host.empty() ? "this machine" : place.host;
    }
    return place.host.empty() ? "Slurm" : "Slurm on " + place.host;
}

fs::path places_file() {
    const char* chosen = std::getenv("XDG_CONFIG_HOME");
    const char* home = std::getenv("HOME");
    const fs::path top = chosen != nullptr && fs::path(chosen).is_absolute()
                             ? fs::path(chosen)
                             : fs::path(home != nullptr ? home : "") / ".config";
    return top / "warpglass/lab.toml";
}

std::vector<Place> remembered_places() {
    const fs::path file = places_file();
    if (!file_exists(file)) {
        return {};
    }
    const std::string text = read_text_file(file);
    try {
        return places_in(toml::parse(text));
    } catch (const toml::parse_error& error) {
        throw InputError(fmt::format("cannot read {}: line {}: {}", file.string(),
                                     error.source().begin.line, error.description()));
    } catch (const InputError& error) {
        throw InputError(fmt::format("cannot read {}: {}", file.string(), error.what()));
    }
}

Place remembered_place(const std::string& host) {
    const std::vector<Place> places = remembered_places();
    const auto found = std::ranges::find(places, host, &Place::host);
    return found != places.end() ? *found : Place{.host = host};
}

void remember_place(const Place& place) {
    check_place(place);
    std::vector<Place> places = remembered_places();
    const auto found = std::ranges::find(places, place.host, &Place::host);
    (found != places.end() ? *found : places.emplace_back()) = place;
    save_places(places);
}

void forget_place(const std::string& host) {
    std::vector<Place> places = remembered_places();
    if (std::erase_if(places, [&](const Place& place) { return place.host == host; }) != 0) {
        save_places(places);
    }
}

} // namespace warpglass::remote

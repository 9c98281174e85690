#include "core/progress/work_json.h"

#include "core/base/errors.h"
#include "core/base/nesting.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <limits>
#include <utility>

namespace warpglass::progress {
namespace {

using Json = nlohmann::json;

constexpr int json_format = 1;
constexpr std::size_t most_work_values = 1000000;
constexpr const char* export_kind = "warpglass-work";

// It parses, and is not what we write.
struct Malformed : std::exception {};

const Json::array_t& list_at(const Json& object, const char* key) {
    static const Json::array_t none;
    return object.contains(key) ? object.at(key).get_ref<const Json::array_t&>() : none;
}

// The library would cast any number, also one that does not fit.
std::int64_t integer_of(const Json& value) {
    if (!value.is_number_integer() ||
        (value.is_number_unsigned() && !std::in_range<std::int64_t>(value.get<std::uint64_t>()))) {
        throw Malformed();
    }
    return value.get<std::int64_t>();
}

std::int64_t integer_at(const Json& object, const char* key) {
    return integer_of(object.value(key, Json(0)));
}

std::size_t count_at(const Json& object, const char* key) {
    return static_cast<std::size_t>(
        std::clamp<std::int64_t>(integer_at(object, key), 0, std::numeric_limits<int>::max()));
}

// A time from a wrong clock would outrank every edit until that day came.
Time time_at(const Json& object, const char* key) {
    return std::clamp(Time(Time::duration(integer_at(object, key))), Time{}, now());
}

std::vector<SourceFile> files_at(const Json& object) {
    std::vector<SourceFile> files;
    for (const Json& file : list_at(object, "files")) {
        files.push_back({file.at("name").get<std::string>(), file.at("text").get<std::string>()});
        if (files.back().name.empty() || files.back().name.starts_with('/')) {
            throw Malformed();
        }
    }
    return files;
}

Json files_json(const std::vector<SourceFile>& files) {
    Json list = Json::array();
    for (const SourceFile& file : files) {
        list.push_back({{"name", file.name}, {"text", file.text}});
    }
    return list;
}

Work work_at(const Json& object) {
    Work work{.files = files_at(object),
              .device = object.value("device", ""),
              .build =
                  object.value("as_written", false) ? BuildKind::as_written : BuildKind::optimised,
              .starter = object.value("starter", "")};
    LessonProgress& progress = work.progress;
    progress.step = count_at(object, "step");
    progress.bugs_told = count_at(object, "bugs_told");
    progress.solved = object.value("solved", false);
    // Before there was a Check, `solved` was the tick, and a learner keeps the ticks they earned.
    progress.passed = object.value("passed", progress.solved);
    for (const Json& hint : list_at(object, "hints")) {
        progress.hints[count_at(hint, "step")] = count_at(hint, "given");
    }
    for (const Json& answer : list_at(object, "answers")) {
        progress.answers[count_at(answer, "step")] =
            answer.at("choice").is_null() ? std::nullopt
                                          : std::optional(count_at(answer, "choice"));
    }
    return work;
}

Entry entry_at(const Json& object) {
    Entry entry{object.at("key").get<std::string>(), object.value("title", ""), work_at(object),
                time_at(object, "edited")};
    for (const Json& version : list_at(object, "versions")) {
        entry.versions.push_back(
            {reason_named(version.value("reason", "")).value_or(Version::Reason::import),
             time_at(version, "time"), files_at(version)});
    }
    return entry;
}

Json entry_json(const Entry& entry) {
    const LessonProgress& progress = entry.work.progress;
    Json object{{"key", entry.key},
                {"title", entry.title},
                {"edited", entry.edited.time_since_epoch().count()},
                {"files", files_json(entry.work.files)},
                {"starter", entry.work.starter},
                {"step", progress.step},
                {"bugs_told", progress.bugs_told},
                {"solved", progress.solved},
                {"passed", progress.passed},
                {"device", entry.work.device},
                {"as_written", entry.work.build == BuildKind::as_written}};
    object["hints"] = object["answers"] = object["versions"] = Json::array();
    for (const auto& [step, given] : progress.hints) {
        object["hints"].push_back({{"step", step}, {"given", given}});
    }
    for (const auto& [step, choice] : progress.answers) {
        object["answers"].push_back({{"step", step}, {"choice", choice ? Json(*choice) : Json()}});
    }
    for (const Version& version : entry.versions) {
        object["versions"].push_back({{"reason", name_of(version.reason)},
                                      {"time", version.time.time_since_epoch().count()},
                                      {"files", files_json(version.files)}});
    }
    return object;
}

template <typename Read>
auto read_json(const std::string& text, const std::filesystem::path& file, Read read) {
    const std::string damaged = file.string() + " is damaged, or holds no work of Warpglass's";
    refuse_intricate_text(text, file, most_work_values);
    try {
        const Json top = Json::parse(text);
        if (integer_of(top.at("format")) > json_format) {
            throw InputError(file.string() + " was saved by a newer Warpglass");
        }
        return read(top);
    } catch (const Json::exception&) {
        throw InputError(damaged);
    } catch (const Malformed&) {
        throw InputError(damaged);
    }
}

} // namespace

std::string export_json(const std::vector<Entry>& entries) {
    Json top{{"format", json_format}, {"kind", export_kind}, {"work", Json::array()}};
    for (const Entry& entry : entries) {
        top["work"].push_back(entry_json(entry));
    }
    return top.dump(1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::vector<Entry> entries_in_json(const std::string& text, const std::filesystem::path& file) {
    return read_json(text, file, [](const Json& top) {
        if (top.at("kind") != export_kind) {
            throw Malformed();
        }
        std::vector<Entry> entries;
        for (const Json& object : list_at(top, "work")) {
            entries.push_back(entry_at(object));
        }
        return entries;
    });
}

Work work_in_json(const std::string& text, const std::filesystem::path& file) {
    return read_json(text, file, work_at);
}

std::vector<std::string> targets_in_json(const std::string& text,
                                         const std::filesystem::path& file) {
    return read_json(text, file, [](const Json& top) {
        return top.at("targets").get<std::vector<std::string>>();
    });
}

} // namespace warpglass::progress

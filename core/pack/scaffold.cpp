#include "core/pack/scaffold.h"

#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/base/saved_text.h"
#include "core/expect/expectation.h"
#include "core/lesson/lesson.h"
#include "core/lesson/manifest_edits.h"
#include "core/pack/contents.h"
#include "core/source/parameters.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace warpglass::pack {
namespace fs = std::filesystem;
namespace {

fs::path template_folder() {
    return resource_folder() / "templates";
}

std::string id_from(std::string_view title, std::string_view fallback) {
    constexpr std::size_t longest_id = 60;
    std::string id;
    for (const unsigned char letter : title.substr(0, longest_id)) {
        if (letter < 128 && std::isalnum(letter) != 0) {
            id += static_cast<char>(std::tolower(letter));
        } else if (letter < 128 && !id.empty() && id.back() != '-') {
            id += '-';
        }
    }
    id.erase(id.find_last_not_of('-') + 1);
    return id.empty() ? std::string(fallback) : id;
}

std::string filled(std::string text, std::string_view mark, const std::string& value) {
    return text.replace(text.find(mark), mark.size(), lesson::toml_text(value));
}

bool is_vacant(const fs::path& folder) {
    std::error_code ignored;
    if (!fs::is_directory(folder, ignored)) {
        return !file_exists(folder);
    }
    // A fresh git repository is as good as empty.
    return std::all_of(fs::directory_iterator(folder, ignored), {},
                       [](const auto& entry) { return is_left_out(entry.path().filename()); });
}

std::string pack_manifest_for(const fs::path& folder) {
    std::string title = (fs::absolute(folder) / "").lexically_normal().parent_path().filename();
    const std::string id = id_from(title, "my-pack");
    std::ranges::replace(title, '-', ' ');
    title[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(title[0])));
    return filled(filled(read_file(template_folder() / "pack.toml"), "@ID@", id), "@TITLE@", title);
}

// Empty for one that needs no entry, or for which no range suggests itself.
std::string parameter_entry(const source::Parameter& parameter) {
    using Role = lesson::Variation::Role;
    constexpr double usual_end = 1024;
    const Role role = lesson::default_role(parameter);
    const double value = parameter.number();
    if (role == Role::seed || value <= 0 || value > 1e9 || size_of(parameter.type) < 4) {
        return {};
    }
    const double most = role == Role::value ? 2 * value : std::max(value, usual_end);
    return fmt::format("\n[[parameter]]\nname = {}\nmin = {}\nmax = {}\n",
                       lesson::toml_text(parameter.name), role == Role::value ? 0 : 1,
                       role == Role::value ? fmt::format("{:g}", most)
                                           : fmt::format("{:.0f}", most));
}

Contents drafted_lesson(const LessonDraft& draft) {
    std::string manifest = fmt::format("format = {}\ntitle = {}\n\n# Why start.cu fails: a kind of "
                                       "finding such as \"race\", or \"wrong-output\".\n"
                                       "# fails_with = \"wrong-output\"\n",
                                       lesson::pack_format, lesson::toml_text(draft.title));
    for (const source::Parameter& parameter :
         source::find_parameters({{"start.cu", draft.program}})) {
        manifest += parameter_entry(parameter);
    }
    manifest +=
        draft.output.empty() || draft.formula.empty()
            ? "\n# What element i of a buffer should be. Check needs one.\n# [[output]]\n"
              "# name = \"out\"\n# formula = \"2 * in[i]\"\n"
            : fmt::format("\n[[output]]\nname = {}\nformula = {}\n",
                          lesson::toml_text(draft.output), lesson::toml_text(draft.formula));
    return {{"lesson.toml", manifest},
            {"lesson.md", read_file(template_folder() / "draft.md")},
            {"start.cu", draft.program},
            {"solution.cu", draft.program}};
}

Contents template_lesson(const std::string& title) {
    Contents files = read_folder(template_folder() / "lesson");
    files["lesson.toml"] = filled(files["lesson.toml"], "@TITLE@", title);
    return files;
}

} // namespace

void new_pack(const fs::path& folder) {
    if (!is_vacant(folder)) {
        throw InputError(folder.string() + " is not empty: name a new folder, or add a lesson to "
                                           "a pack with --lesson TITLE");
    }
    new_lesson(folder, {.title = "First lesson"});
}

fs::path new_lesson(const fs::path& pack_folder, const LessonDraft& draft) {
    const fs::path manifest = in_any_case(pack_folder / "pack.toml");
    const bool is_pack = file_exists(manifest);
    if (pack_folder.empty() || (!is_pack && !is_vacant(pack_folder))) {
        throw InputError("'" + pack_folder.string() + "' is neither a pack nor an empty folder");
    }
    if (draft.title.empty()) {
        throw InputError("a lesson needs a title");
    }
    if (!draft.formula.empty()) {
        expect::check_formula({draft.formula});
    }
    const std::string id = id_from(draft.title, "lesson");
    const fs::path folder = pack_folder / id;
    if (file_exists(folder)) {
        throw InputError(folder.string() + " is there already: give the lesson another title");
    }
    if (is_pack) {
        (void)lesson::load_pack(pack_folder, [](const std::string&, const std::string&) {});
    }
    const std::string listed = lesson::with_lesson_listed(
        is_pack ? read_text_file(manifest) : pack_manifest_for(pack_folder), id);
    write_folder(draft.program.empty() ? template_lesson(draft.title) : drafted_lesson(draft),
                 folder);
    rewrite_text_file(manifest, listed);
    return folder;
}

} // namespace warpglass::pack

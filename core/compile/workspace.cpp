#include "core/compile/workspace.h"

#include "core/base/errors.h"

#include <algorithm>
#include <cctype>

namespace warpglass::compile {
namespace fs = std::filesystem;
namespace {

bool is_plain(char letter) {
    return (std::isalnum(static_cast<unsigned char>(letter)) != 0 && letter > 0) || letter == '_' ||
           letter == '.' || letter == '-';
}

bool is_plain_path(const std::string& path) {
    return std::ranges::all_of(path, [](char letter) { return is_plain(letter) || letter == '/'; });
}

// nvcc knows a file's language by a lower-case extension, and names its products after the stem.
std::string plain_unit_name(const fs::path& name, std::size_t index, bool is_only_unit) {
    std::string stem = name.stem().string();
    std::ranges::replace_if(
        stem, [](char letter) { return !is_plain(letter); }, '_');
    std::string extension = name.extension().string();
    std::ranges::transform(extension, extension.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    const bool may_stand_alone = is_only_unit && !stem.starts_with('-');
    return (may_stand_alone ? "" : "u" + std::to_string(index) + "_") + stem + extension;
}

std::size_t steps_up(const fs::path& relative) {
    const fs::path normal = relative.lexically_normal();
    return static_cast<std::size_t>(std::count(normal.begin(), normal.end(), fs::path("..")));
}

std::string header_of(const std::vector<std::string>& defines) {
    std::string header;
    for (const std::string& define : defines) {
        if (define.find_first_of("\r\n") != std::string::npos) {
            throw InputError("a -D value cannot hold a line break");
        }
        const std::size_t equals = define.find('=');
        header += "#define " + define.substr(0, equals) + " " +
                  (equals == std::string::npos ? "1" : define.substr(equals + 1)) + "\n";
    }
    return header;
}

// The path that ends at `end`, in a line such as "src/a.cu(3): error" or "from /tmp/x/a.h:4:".
std::size_t path_start(const std::string& text, std::size_t end) {
    while (end > 0 && (is_plain(text[end - 1]) || text[end - 1] == '/')) {
        --end;
    }
    return end;
}

} // namespace

Workspace::Workspace(const source::Program& program) {
    const fs::path origin = fs::absolute(program.folder.empty() ? "." : program.folder);
    std::vector<fs::path> includes;
    std::size_t depth = 0; // names may climb out of the program's folder, but not out of ours
    for (const fs::path& include : program.include_folders) {
        includes.push_back(
            fs::weakly_canonical(include).lexically_relative(fs::weakly_canonical(origin)));
        depth = std::max(depth, steps_up(includes.back()));
    }
    for (const SourceFile& file : program.files) {
        depth = std::max(depth, steps_up(file.name));
    }
    fs::path base = depth == 0 ? "" : "src";
    for (std::size_t i = 0; i < depth; ++i) {
        base /= "_";
    }
    const auto reach = [&](const fs::path& relative) {
        fs::path inside = (base / relative / "").lexically_normal();
        fs::create_directories(folder() / inside);
        if (is_plain_path(inside.string())) {
            return inside;
        }
        fs::path link = "link" + std::to_string(units_.size() + options_.size());
        fs::create_directory_symlink(inside, folder() / link);
        return link;
    };

    const auto compiled = source::files_to_compile(program.files);
    const bool one_unit = compiled.size() == 1;
    for (const SourceFile& file : program.files) {
        const fs::path name = fs::path(file.name).relative_path();
        fs::path copy = base / name;
        if (std::ranges::count(compiled, file.name, &SourceFile::name) != 0) {
            copy = reach(name.parent_path()) / plain_unit_name(name, names_.size(), one_unit);
            units_.push_back(copy.lexically_normal().string());
        }
        write_file(folder() / copy, file.text);
        names_.push_back(file.name);
        copies_.push_back(fs::canonical(folder() / copy));
    }
    for (const fs::path& include : includes) {
        options_.push_back("-I./" + reach(include).string());
    }
    if (!program.defines.empty()) {
        write_file(folder() / "warpglass_defines.h", header_of(program.defines));
        options_.insert(options_.end(), {"-include", "./warpglass_defines.h"});
    }
}

std::optional<std::uint32_t> Workspace::file_at(const fs::path& path) const {
    std::error_code error;
    const auto found = std::ranges::find(copies_, fs::canonical(folder() / path, error));
    if (found == copies_.end()) {
        return std::nullopt;
    }
    return static_cast<std::uint32_t>(found - copies_.begin());
}

std::string Workspace::in_learners_terms(std::string output) const {
    for (std::size_t file = 0; file < copies_.size(); ++file) {
        const std::string leaf = copies_[file].filename().string();
        for (auto at = output.find(leaf); at != std::string::npos; at = output.find(leaf, at)) {
            const std::size_t start = path_start(output, at);
            at += leaf.size();
            if (file_at(output.substr(start, at - start)) == file) {
                output.replace(start, at - start, names_[file]);
                at = start + names_[file].size();
            }
        }
    }
    return output;
}

std::string ptx_source_path(std::size_t index) {
    return "/learner/" + std::to_string(index);
}

} // namespace warpglass::compile

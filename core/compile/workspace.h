// A program's files, laid out in a folder for nvcc.
//
// nvcc hands file names and -D values to a shell, splits options at commas, and cannot assemble a
// path with an accent in it. So nothing of the user's goes on its command line: files to compile
// get plain names, include folders are reached through links, and defines go in a header. The
// folder is made under the system's temporary one, whose name is plain where a home's may not be.
#pragma once

#include "core/base/files.h"
#include "core/source/program.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace warpglass::compile {

class Workspace {
public:
    explicit Workspace(const source::Program& program);

    // Where nvcc runs. The paths below are relative to it.
    [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }
    [[nodiscard]] const std::vector<std::string>& units() const { return units_; }
    [[nodiscard]] const std::vector<std::string>& options() const { return options_; }

    // Which of the program's files a path from the compiler means.
    [[nodiscard]] std::optional<std::uint32_t> file_at(const std::filesystem::path& path) const;
    // With the learner's names for the files, in place of ours.
    [[nodiscard]] std::string in_learners_terms(std::string compiler_output) const;

private:
    TemporaryFolder folder_;
    std::vector<std::string> names_;
    std::vector<std::filesystem::path> copies_; // canonical
    std::vector<std::string> units_;
    std::vector<std::string> options_;
};

// What the PTX of a build calls the program's file `index`, wherever it was compiled.
[[nodiscard]] std::string ptx_source_path(std::size_t index);

} // namespace warpglass::compile

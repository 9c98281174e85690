// One whole program, as text in memory.
#pragma once

#include "core/base/source.h"
#include "core/base/values.h"

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace warpglass::source {

struct Program {
    // The files to compile (.cu, .cpp, .c, in any letter case), then the learner's headers. Names
    // are relative to `folder`.
    std::vector<SourceFile> files;
    // Where it runs, and where its input files are. Empty for a scratch folder.
    std::filesystem::path folder;
    std::vector<std::filesystem::path> include_folders;
    std::vector<std::string> defines; // NAME or NAME=VALUE
    std::vector<std::string> arguments;
};

// Reads these files, and every header that they include from beside them or from
// `include_folders`. Throws InputError.
[[nodiscard]] Program load_program(const std::vector<std::filesystem::path>& paths,
                                   const std::vector<std::filesystem::path>& include_folders = {});

// Whether its name is that of a file that is compiled by itself, not of a header.
[[nodiscard]] bool is_translation_unit(const SourceFile& file);

// The translation units, less those that another one includes (`#include "kernel.cu"`).
[[nodiscard]] std::vector<SourceFile> files_to_compile(const std::vector<SourceFile>& files);

// Whether device code seems to launch a kernel or use the device runtime, which takes -rdc=true.
[[nodiscard]] bool launches_from_device(const std::vector<SourceFile>& files);

// Whether a lambda is marked `__device__` or `__host__`. A macro can hide that, and then nvcc asks
// for --extended-lambda.
[[nodiscard]] bool annotates_lambdas(const std::vector<SourceFile>& files);

// The element types of __shared__ arrays, by name, where the declaration makes them plain.
[[nodiscard]] std::map<std::string, ElementType>
shared_array_types(const std::vector<SourceFile>& files);

} // namespace warpglass::source

// A run is several passes over the program, and only one of them may leave files behind: a log
// opened for appending would otherwise get every line twice. The others write copies, in a scratch
// folder, and read those back. C++ streams open their files through these calls too.
#include "core/probe/session.h"

#include <cstdio>
#include <cstring>

namespace warpglass::probe {
namespace {

std::string file_to_open(const char* name, const char* mode) {
    namespace fs = std::filesystem;
    const Session* session = running_session();
    if (session == nullptr || session->settings().writes_files) {
        return name;
    }
    std::error_code error;
    const fs::path original = fs::absolute(name, error).lexically_normal();
    const fs::path copy = session->folder() / "files" / original.relative_path();
    if (fs::is_regular_file(copy, error)) {
        return copy;
    }
    const bool is_ordinary =
        fs::is_regular_file(original, error) ||
        (!fs::exists(original, error) && fs::is_directory(original.parent_path(), error));
    if (std::strpbrk(mode, "wa+") == nullptr || !is_ordinary) {
        return name;
    }
    fs::create_directories(copy.parent_path(), error);
    if (mode[0] != 'w') {
        fs::copy_file(original, copy, error);
    }
    return copy;
}

} // namespace
} // namespace warpglass::probe

WARPGLASS_EXPORT FILE* fopen(const char* name, const char* mode) {
    return WARPGLASS_NEXT(fopen)(
        name != nullptr ? warpglass::probe::file_to_open(name, mode).c_str() : name, mode);
}

WARPGLASS_EXPORT FILE* fopen64(const char* name, const char* mode) {
    return fopen(name, mode);
}

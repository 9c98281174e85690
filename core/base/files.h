// Reading and writing files, and where ours are. All failures throw InputError with the path.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warpglass {

[[nodiscard]] std::string read_file(const std::filesystem::path& path);

// Text as people save it (a BOM, CRLF, UTF-16, Windows-1252), as UTF-8 with LF line ends.
[[nodiscard]] std::string decode_text(std::string_view bytes);
[[nodiscard]] std::string read_text_file(const std::filesystem::path& path);

// Replaces each invalid sequence with U+FFFD.
[[nodiscard]] std::string valid_utf8(std::string_view bytes);

// All or nothing: a failure or a kill leaves the old file whole. Makes missing folders.
void write_file(const std::filesystem::path& path, std::string_view content);

// Our folders under the XDG variables. They may not exist yet.
[[nodiscard]] std::filesystem::path cache_folder();
[[nodiscard]] std::filesystem::path data_folder();
[[nodiscard]] std::filesystem::path state_folder();

// Found from the running program, which is in PREFIX/bin.
[[nodiscard]] std::filesystem::path program_folder();
[[nodiscard]] std::filesystem::path library_folder();  // PREFIX/lib/warpglass
[[nodiscard]] std::filesystem::path resource_folder(); // PREFIX/share/warpglass/resources
[[nodiscard]] std::filesystem::path kernel_folder();   // PREFIX/share/warpglass/kernels
[[nodiscard]] std::filesystem::path lesson_folder();   // PREFIX/share/warpglass/lessons

// A new folder that is removed, with all in it, when this goes.
class TemporaryFolder {
public:
    explicit TemporaryFolder(
        const std::filesystem::path& parent = std::filesystem::temp_directory_path());
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

} // namespace warpglass

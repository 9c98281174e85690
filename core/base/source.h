// A learner's files, and places in them.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace warpglass {

struct SourceFile {
    std::string name; // as shown to people, and as other files include it
    std::string text; // UTF-8 with LF line ends

    bool operator==(const SourceFile&) const = default;
};

// A line of the learner's own files, never of a CUDA header.
struct SourceLine {
    std::uint32_t file = 0; // index into the program's files
    std::uint32_t line = 0; // from 1; 0 if unknown

    [[nodiscard]] constexpr bool known() const { return line != 0; }

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the defaulted comparison
    auto operator<=>(const SourceLine&) const = default;
};

// Replaces `length` bytes at `offset` of one file.
struct TextEdit {
    std::uint32_t file = 0;
    std::size_t offset = 0;
    std::size_t length = 0;
    std::string replacement;

    bool operator==(const TextEdit&) const = default;
};

// The edits may come in any order, and must not overlap.
void apply_edits(std::vector<SourceFile>& files, std::vector<TextEdit> edits);

// Without its line end; empty if there is no such line.
std::string line_text(const std::vector<SourceFile>& files, SourceLine line);

} // namespace warpglass

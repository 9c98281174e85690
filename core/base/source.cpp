#include "core/base/source.h"

#include <algorithm>
#include <functional>

namespace warpglass {

void apply_edits(std::vector<SourceFile>& files, std::vector<TextEdit> edits) {
    std::ranges::stable_sort(edits, std::greater{}, &TextEdit::offset);
    for (const TextEdit& edit : edits) {
        files.at(edit.file).text.replace(edit.offset, edit.length, edit.replacement);
    }
}

std::string line_text(const std::vector<SourceFile>& files, SourceLine line) {
    if (!line.known() || line.file >= files.size()) {
        return {};
    }
    const std::string& text = files[line.file].text;
    std::size_t start = 0;
    for (std::uint32_t number = 1; number < line.line; ++number) {
        start = text.find('\n', start);
        if (start == std::string::npos) {
            return {};
        }
        ++start;
    }
    return text.substr(start, text.find('\n', start) - start);
}

} // namespace warpglass

// Collects what is wrong with pasted code, one finding for each sort.
#pragma once

#include "core/explain/code/code.h"
#include "core/recording/finding.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass::explain {

class Damage {
public:
    // `found` is what stands there, and `fitting` what should. Only the first of a sort is quoted.
    void add(const std::string& variant, SourceLine line, std::string_view found,
             std::string_view fitting, std::optional<TextEdit> edit);

    [[nodiscard]] const std::vector<Finding>& findings() const { return findings_; }

private:
    std::vector<Finding> findings_;
};

// What a web page or word processor did to the characters.
void find_text_damage(const SourceFile& file, std::uint32_t index, Damage& damage);
// What Markdown ate, and what today's toolkit no longer has.
void find_code_damage(const Code& code, Damage& damage);

} // namespace warpglass::explain

// Changes to a text, given by the places that the original has.
#pragma once

#include "core/ptx/module.h"

#include <algorithm>
#include <string>
#include <vector>

namespace warpglass::trace {

class Splices {
public:
    // Insertions at one place keep their order.
    void insert(std::uint32_t at, std::string text) { replace({at, at}, std::move(text)); }
    void replace(ptx::Range range, std::string text) {
        changes_.push_back({range, std::move(text)});
    }

    [[nodiscard]] std::string apply(const std::string& original) {
        std::ranges::stable_sort(changes_, {},
                                 [](const Change& change) { return change.range.begin; });
        std::string result;
        std::size_t copied = 0;
        for (const Change& change : changes_) {
            result.append(original, copied, change.range.begin - copied).append(change.text);
            copied = change.range.end;
        }
        return result.append(original, copied);
    }

private:
    struct Change {
        ptx::Range range;
        std::string text;
    };
    std::vector<Change> changes_;
};

} // namespace warpglass::trace

// Folders of build products, kept by the content that they were made from.
//
// An entry is made under another name and then renamed, so two processes may make the same one at
// once, and a kill leaves no half of one. The least recently used go when there are too many.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace warpglass::compile {

class CacheKey {
public:
    CacheKey& add(std::string_view part);
    [[nodiscard]] std::string text() const;

private:
    std::string parts_;
};

// Fills the folder, which moves afterwards. False keeps nothing.
using MakeEntry = std::function<bool(const std::filesystem::path& folder)>;

// The entry's folder; it is made first if it is missing or has been damaged.
[[nodiscard]] std::optional<std::filesystem::path> cached(const CacheKey& key,
                                                          const MakeEntry& make);

} // namespace warpglass::compile

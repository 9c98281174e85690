// Fills the templates that resources/explanations/README.md describes.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace warpglass::explain {

using Facts = std::map<std::string, std::string>;

// Facts are never read as templates themselves. A missing one outside `[[ ]]` stays as written.
[[nodiscard]] std::string fill(std::string_view text, const Facts& facts);

// The reverse: the facts that make `pattern` a part of `text`, if any do.
[[nodiscard]] std::optional<Facts> match(std::string_view pattern, std::string_view text);

// "1 thread", "20 threads".
[[nodiscard]] std::string counted(std::uint64_t count, std::string_view noun);

[[nodiscard]] std::string first_sentence(std::string_view text);

} // namespace warpglass::explain

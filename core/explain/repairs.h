// Code as it comes from forums, slides and old books, and a `main` for a bare kernel.
#pragma once

#include "core/recording/finding.h"

#include <optional>
#include <vector>

namespace warpglass::explain {

// One compile error for each sort of damage, with its facts, and its `edit` where one is safe. It
// takes no compiler. Damage to the text hides whatever else is wrong until it is repaired.
[[nodiscard]] std::vector<Finding> find_repairs(const std::vector<SourceFile>& files);

// Every safe repair, including those that others uncover, as one edit. None if there is none.
[[nodiscard]] std::optional<OfferedEdit> all_repairs(const std::vector<SourceFile>& files);

// Adds a `main` that allocates, launches and prints for the first kernel. None without a kernel.
[[nodiscard]] std::optional<OfferedEdit> generated_main(const std::vector<SourceFile>& files);

} // namespace warpglass::explain

// The JSON of docs/command-line.md. Fields may be added, never changed.
#pragma once

#include "core/lesson/lesson.h"
#include "core/recording/recording.h"

#include <string>
#include <vector>

namespace warpglass::report {

[[nodiscard]] std::string run_json(const Recording& recording);
[[nodiscard]] std::string lessons_json(const std::vector<lesson::Pack>& packs);

} // namespace warpglass::report

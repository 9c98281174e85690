// Finding the buffer that an expectation means, and reading it.
#pragma once

#include "core/expect/expectation.h"

#include <optional>
#include <string_view>
#include <vector>

namespace warpglass::expect {

// The last one, if the program allocates several under this name.
[[nodiscard]] std::optional<BufferId> buffer_named(const Recording& recording,
                                                   std::string_view name);

// For a buffer that the learner has renamed: the only one that can hold these values, leaving
// aside those that `all` names.
[[nodiscard]] std::optional<BufferId> only_buffer_fitting(const Recording& recording,
                                                          const Values& values,
                                                          const std::vector<Expected>& all);

// These two count in scalars, and leave out the padding of a pitched buffer's rows.
[[nodiscard]] std::uint64_t scalars_in(const Buffer& buffer);
[[nodiscard]] Values values_in(const Buffer& buffer, const Bytes& bytes);

} // namespace warpglass::expect

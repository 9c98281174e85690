// The edits that candidate_edits chooses from. Each gives none where it does not apply.
#pragma once

#include "core/explain/code/code.h"
#include "core/recording/recording.h"

#include <vector>

namespace warpglass::explain {

struct Mistake {
    const Recording& recording;
    const Code& code;
    const Finding& finding;
};

using Proposals = std::vector<OfferedEdit>;

[[nodiscard]] Proposals mend_comma(const Mistake& mistake);
[[nodiscard]] Proposals mend_suspects(const Mistake& mistake); // a mistyped index, or a swap
[[nodiscard]] Proposals mend_launch(const Mistake& mistake);
[[nodiscard]] Proposals mend_rounding(const Mistake& mistake);

[[nodiscard]] Proposals mend_bounds(const Mistake& mistake);
[[nodiscard]] Proposals mend_race(const Mistake& mistake);
[[nodiscard]] Proposals mend_barrier(const Mistake& mistake);

[[nodiscard]] Proposals mend_sync(const Mistake& mistake);
[[nodiscard]] Proposals mend_copy(const Mistake& mistake);
[[nodiscard]] Proposals mend_free(const Mistake& mistake);

// Its label is the first line that it changes, as that will read.
[[nodiscard]] OfferedEdit rewriting(const Code& code, std::vector<TextEdit> edits);
[[nodiscard]] OfferedEdit inserting_before(const Code& code, Tokens statement,
                                           const std::string& text);
[[nodiscard]] OfferedEdit inserting_after(const Code& code, Tokens statement,
                                          const std::string& text);

} // namespace warpglass::explain

// How much of a run may be shown. A lesson does not give itself away: until the learner asks, the
// views keep back whatever tells the cause.
#pragma once

#include "core/recording/finding.h"

#include <algorithm>
#include <vector>

namespace warpglass::gui {

struct Disclosure {
    bool revealed = true;
    // The lesson's later bugs, which stay hidden when the present one is revealed.
    std::vector<FindingKind> withheld;

    [[nodiscard]] bool tells(FindingKind kind) const {
        // These two answer no lesson: they say why there is nothing to look at.
        if (kind == FindingKind::compile_error || kind == FindingKind::unsupported) {
            return true;
        }
        return revealed && std::ranges::find(withheld, kind) == withheld.end();
    }

    bool operator==(const Disclosure&) const = default;
};

} // namespace warpglass::gui

// A build's device code again, with tracing in it, as a fat binary for the probe to register.
#pragma once

#include "core/compile/build.h"
#include "core/trace/plan.h"

namespace warpglass::compile {

struct TracedImage {
    std::string fat_binary; // empty if it could not be made
    trace::Plan plan;
    std::string failure;
};

WARPGLASS_FIELDS(TracedImage) {
    WARPGLASS_FIELD(fat_binary);
    WARPGLASS_FIELD(plan);
}

[[nodiscard]] TracedImage build_traced_image(const Toolkit& toolkit, const Build& build,
                                             const std::vector<std::string>& source_paths,
                                             const std::stop_token& stop);

} // namespace warpglass::compile

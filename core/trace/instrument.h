// Rewrites PTX so that its kernels log what they do, by splicing calls into the text.
//
//     st.global.f32 [%rd5+4], %f1;
//
// becomes, in short,
//
//     call (slot), warpglass_trace_access, (site, global, 4, %rd5+4);
//     st.f32 [slot], %f1;
//     st.global.f32 [%rd5+4], %f1;
//
// and a load has its value stored afterwards. The functions are those of kernels/trace_recorder.cu.
// Loops look at a clock now and then, so that an endless one ends and says where it was.
// Shared arrays also grow, where there is room, so that an overrun does not reach a neighbour.
#pragma once

#include "core/trace/plan.h"

#include <string>
#include <vector>

namespace warpglass::trace {

struct Instrumented {
    std::vector<std::string> ptx;
    Plan plan;
};

[[nodiscard]] bool launches_children(const std::vector<std::string>& ptx);

// `recorder` is the PTX of kernels/trace_recorder.cu, compiled as relocatable code.
[[nodiscard]] Instrumented instrument(const std::vector<std::string>& ptx,
                                      const std::vector<std::string>& source_paths,
                                      const std::string& recorder, bool pads_shared);

} // namespace warpglass::trace

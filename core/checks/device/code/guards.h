// Why a thread might never come to a barrier or a shuffle. At run time these two look the same, and
// in optimised PTX too. With -G, a `return` statement keeps a jump of its own.
//
//     if (i >= n) { return; }             if (i < n) {
//     __syncthreads();   // innocent          __syncthreads();   // a mistake
//                                         }
#pragma once

#include "core/checks/device/code/flow.h"

namespace warpglass::checks::device {

// The branches that decide whether a place is reached, in its function and in those that call it.
struct Guards {
    bool returns = false;   // one leaves by a `return`
    bool bypasses = false;  // one goes round the place
    bool by_thread = false; // and depends on the thread's index
};

[[nodiscard]] Guards find_guards(const std::vector<ptx::Module>& modules, const CodePlace& place,
                                 std::string_view kernel);

} // namespace warpglass::checks::device

// What becomes of a loaded value. Loading an unwritten one does no harm until it is used:
//
//     float left = tile[t - 1];       // garbage in thread 0
//     if (t > 0) { sum += left; }     // but never in its sum
//     out[i] = sum;
//
// So only what holds the value on every path from the load counts. Where the value is stored, the
// lanes that really get to that store decide.
#pragma once

#include "core/checks/device/code/flow.h"

namespace warpglass::checks::device {

struct LoadUse {
    struct Store {
        std::uint32_t site = 0;
        unsigned part = 0;
        bool only_moved = false; // the value is stored as it was loaded
    };

    // It decides a branch or an address, or is printed, straight after the load.
    bool certain = false;
    // It is summed up over a loop, so loading again does not replace it.
    bool accumulates = false;
    std::vector<Store> stores;
};

[[nodiscard]] LoadUse follow_load(const CodePlace& load, unsigned part);

// Whether a volatile load looks at a flag: its value is only compared, or is compared in a loop.
[[nodiscard]] bool is_poll(const CodePlace& load);

} // namespace warpglass::checks::device

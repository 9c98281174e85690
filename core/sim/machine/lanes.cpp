#include "core/sim/machine/lanes.h"

#include <cstdlib>

namespace warpglass::sim {

bool has_wide_lanes() {
    static const bool has = [] {
        __builtin_cpu_init();
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
               __builtin_cpu_supports("bmi2") && std::getenv("WARPGLASS_BASELINE_LANES") == nullptr;
    }();
    return has;
}

} // namespace warpglass::sim

// A weak definition of every export of libcudart. The other files replace those that they support.
#include "core/sim/runtime/unsupported.h"

#define WARPGLASS_EXPORT(name)                                                                     \
    extern "C" [[gnu::weak]] void name() {                                                         \
        warpglass::sim::runtime::stop_at_unsupported_call(#name);                                  \
    }

#include "cudart_exports.inc"

// The failures that are not the learner's mistake (that is a Finding). Any other exception is our
// own bug, and the front ends say so.
#pragma once

#include <stdexcept>

namespace warpglass {

// Bad usage or a bad file: exit status 2. The message names the cause.
struct InputError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// An engine or tool is missing, or a limit was hit: exit status 3. The message says how to mend it.
struct Unavailable : std::runtime_error {
    using std::runtime_error::runtime_error;
};

} // namespace warpglass

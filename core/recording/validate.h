// The views index one part of a Recording with numbers from another, so one from outside is
// checked.
#pragma once

#include "core/recording/recording.h"

namespace warpglass {

// Throws InputError, naming the part that does not fit the rest.
void validate(const Recording& recording);

} // namespace warpglass

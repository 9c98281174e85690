// Writes a finding's texts from its facts.
#pragma once

#include "core/recording/recording.h"

namespace warpglass::explain {

void write_texts(const Recording& recording, Finding& finding);

} // namespace warpglass::explain

// The commands. Each gives its exit status, or throws InputError or Unavailable.
#pragma once

#include "app/cli/options.h"

namespace warpglass::cli {

int run_command(const RunOptions& options);
int open_command(const OpenOptions& options, bool verbose);
int lessons_command(const LessonsOptions& options);
int doctor_command();

} // namespace warpglass::cli

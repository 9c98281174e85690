// Reads an executable's HostMap, with libdw.
#pragma once

#include "core/compile/host_map.h"
#include "core/compile/workspace.h"

#include <filesystem>

namespace warpglass::compile {

[[nodiscard]] HostMap read_host_map(const std::filesystem::path& executable,
                                    const Workspace& workspace);

} // namespace warpglass::compile

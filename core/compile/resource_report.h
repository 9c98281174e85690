// Reads what `ptxas -v` and `nvlink -v` say that each kernel needs.
#pragma once

#include "core/base/profile.h"

#include <map>
#include <string>

namespace warpglass::compile {

struct ResourceReport {
    std::map<std::string, KernelResources> kernels;
    std::string rest; // all the other lines
};

[[nodiscard]] ResourceReport read_resource_report(const std::string& compiler_output);

} // namespace warpglass::compile

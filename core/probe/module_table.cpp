#include "core/probe/module_table.h"

#include "core/ptx/names.h"

#include <algorithm>

namespace warpglass::probe {

void ModuleTable::add_kernel(const void* function, const std::string& symbol) {
    const auto parameters = settings_.parameter_bytes.find(symbol);
    if (parameters == settings_.parameter_bytes.end()) {
        return;
    }
    const auto resources = settings_.resources.find(symbol);
    kernels_[function] = {function, symbol, ptx::kernel_name(symbol), parameters->second,
                          resources != settings_.resources.end() ? resources->second
                                                                 : KernelResources{}};
}

void ModuleTable::add_variable(VariableEntry variable) {
    if (std::ranges::any_of(settings_.ptx, [&](const std::string& text) {
            return text.find(" " + variable.symbol) != std::string::npos;
        })) {
        variables_.push_back(std::move(variable));
    }
}

KernelEntry* ModuleTable::find_kernel(const void* function_or_handle) {
    const auto handle = handles_.find(function_or_handle);
    const auto kernel =
        kernels_.find(handle != handles_.end() ? handle->second : function_or_handle);
    return kernel != kernels_.end() ? &kernel->second : nullptr;
}

} // namespace warpglass::probe

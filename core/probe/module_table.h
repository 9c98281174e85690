// The kernels and device variables that the program has registered with the runtime.
#pragma once

#include "core/probe/protocol.h"

#include <map>
#include <string>
#include <vector>

namespace warpglass::probe {

struct KernelEntry {
    const void* function = nullptr; // the host's stand-in
    std::string symbol;
    std::string name;
    std::vector<std::uint64_t> parameter_bytes;
    KernelResources resources;
};

struct VariableEntry {
    void** module = nullptr;
    const void* shadow = nullptr; // the host's stand-in; for a managed variable, a pointer to it
    std::string symbol;
    std::uint64_t bytes = 0;
    BufferKind kind = BufferKind::variable;
    BufferId buffer = no_buffer; // once it has an address
};

class ModuleTable {
public:
    explicit ModuleTable(const Settings& settings) : settings_(settings) {}

    // Both pass over what is not in the program's PTX, such as the device runtime's own.
    void add_kernel(const void* function, const std::string& symbol);
    void add_variable(VariableEntry variable);
    // The runtime's handle for a kernel finds it too, after this.
    void add_handle(const void* handle, const void* function) { handles_[handle] = function; }

    // Null for a kernel of some library.
    [[nodiscard]] KernelEntry* find_kernel(const void* function_or_handle);
    [[nodiscard]] std::vector<VariableEntry>& variables() { return variables_; }

private:
    const Settings& settings_;
    std::map<const void*, KernelEntry> kernels_;
    std::map<const void*, const void*> handles_;
    std::vector<VariableEntry> variables_;
};

} // namespace warpglass::probe

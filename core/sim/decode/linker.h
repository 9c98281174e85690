// The modules of a program, joined by name, with their variables placed in memory.
#pragma once

#include "core/ptx/module.h"
#include "core/sim/memory/global_memory.h"

#include <deque>
#include <unordered_map>

namespace warpglass::sim {

// Exactly one of `function` and `variable` is set. Shared variables get no address here.
struct Symbol {
    const ptx::Module* module = nullptr;
    const ptx::Function* function = nullptr;
    const ptx::Variable* variable = nullptr;
    Address address = 0;

    [[nodiscard]] bool is_kernel() const { return function != nullptr && function->is_kernel; }
};

class Linker {
public:
    // Throws InputError if the PTX does not parse.
    Linker(std::vector<std::string> texts, GlobalMemory& memory);

    // What `name` means in a module. Null if nothing defines it.
    [[nodiscard]] const Symbol* find(const ptx::Module& module, std::string_view name) const;
    [[nodiscard]] const Symbol* find_in_any_module(std::string_view name) const;
    [[nodiscard]] const Symbol* function_at(Address address) const;
    // Those whose address is taken anywhere: all that a call through a pointer can reach.
    [[nodiscard]] std::vector<const Symbol*> indirect_targets() const;

    void initialise_variables();

private:
    using Names = std::unordered_map<std::string_view, const Symbol*>;

    void define_all(const ptx::Module& module, ptx::Linkage linkage);
    void initialise(const Symbol& symbol);

    GlobalMemory& memory_;
    std::vector<ptx::Module> modules_;
    std::deque<Symbol> symbols_;
    std::map<const ptx::Module*, Names> private_names_;
    Names public_names_;
};

} // namespace warpglass::sim

// How control and values move through a PTX function, one instruction at a time.
#pragma once

#include "core/ptx/module.h"

#include <vector>

namespace warpglass::checks::device {

struct CodePlace {
    const ptx::Module* module = nullptr;
    const ptx::Function* function = nullptr;
    std::uint32_t index = 0; // into Function::instructions

    [[nodiscard]] const ptx::Instruction& instruction() const {
        return function->instructions[index];
    }
};

// A register, or after all registers a parameter of a call: both carry values within a function.
using Slot = std::uint32_t;

[[nodiscard]] std::vector<std::uint32_t> successors(const ptx::Function& function,
                                                    std::uint32_t index);
// For each instruction, whether control can get there from `start`, which counts too.
[[nodiscard]] std::vector<bool> reachable_from(const ptx::Function& function, std::uint32_t start,
                                               bool forward_only);
// The last instruction of the innermost loop around `index`; none outside loops.
[[nodiscard]] std::optional<std::uint32_t> loop_end(const ptx::Function& function,
                                                    std::uint32_t index);

[[nodiscard]] std::vector<Slot> slots_in(const ptx::Function& function,
                                         const ptx::Operand& operand);
[[nodiscard]] std::vector<Slot> slots_written(const ptx::Function& function,
                                              const ptx::Instruction& instruction);
// Without the guard.
[[nodiscard]] std::vector<Slot> slots_read(const ptx::Function& function,
                                           const ptx::Instruction& instruction);

// Whether it is a load, store or atomic of memory, rather than of a parameter.
[[nodiscard]] bool accesses_memory(const ptx::Instruction& instruction);
// Null if it has none.
[[nodiscard]] const ptx::Operand* address_operand(const ptx::Instruction& instruction);
// Empty unless it is a direct call.
[[nodiscard]] std::string_view callee_of(const ptx::Instruction& instruction);

} // namespace warpglass::checks::device

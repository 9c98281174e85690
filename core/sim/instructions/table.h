// Every instruction that the simulator knows. Each group of the PTX manual has a file with its
// rows.
#pragma once

#include "core/sim/decode/lowering.h"

namespace warpglass::sim {

// Where one opcode has several rows, the instruction's first type decides.
enum class Operands : std::uint8_t { any, integer, floating, half };

struct InstructionRow {
    std::string_view opcode;
    void (*lower)(Lowering&);
    // All that `lower` understands, besides types. Any other makes the instruction unsupported.
    std::string_view modifiers = {};
    Operands operands = Operands::any;
};
using InstructionRows = std::vector<InstructionRow>;

[[nodiscard]] InstructionRows integer_instructions();
[[nodiscard]] InstructionRows bit_instructions();
[[nodiscard]] InstructionRows floating_instructions();
[[nodiscard]] InstructionRows half_instructions();
[[nodiscard]] InstructionRows comparison_instructions();
[[nodiscard]] InstructionRows logic_instructions();
[[nodiscard]] InstructionRows movement_instructions();
[[nodiscard]] InstructionRows conversion_instructions();
[[nodiscard]] InstructionRows load_store_instructions();
[[nodiscard]] InstructionRows atomic_instructions();
[[nodiscard]] InstructionRows control_instructions();
[[nodiscard]] InstructionRows barrier_instructions();
[[nodiscard]] InstructionRows collective_instructions();
[[nodiscard]] InstructionRows mbarrier_instructions();
[[nodiscard]] InstructionRows video_instructions();

// Throws NotSupported.
void lower_by_table(Lowering& lowering);

} // namespace warpglass::sim

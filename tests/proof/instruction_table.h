// Turns instructions.txt into kernels and their inputs, the same for the GPU and the simulator.
#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <string>
#include <vector>

namespace warpglass::proof {

struct Tolerance {
    double last_places = 0;
    double absolute = 0;
    double operand_range = 0;
};

struct InstructionCase {
    std::string text; // "add.s32 =s32, $s32, $s32"
    std::string result_type;
    std::vector<std::string> operand_types;
    std::optional<Tolerance> tolerance;
};

[[nodiscard]] std::vector<InstructionCase> read_instruction_table(std::istream& table);

// What a thread works on. Its kernel takes one argument, the address of these, and blocks of a
// warp.
struct Trial {
    std::uint64_t operands[4]{};
    std::uint64_t cell = 0;
    std::uint64_t result = 0;
};

// Every combination of the operands' values, repeated up to a whole number of warps.
[[nodiscard]] std::vector<Trial> trials_of(const InstructionCase& instruction);

[[nodiscard]] std::string kernel_name(std::size_t index);
[[nodiscard]] std::string module_of(const std::vector<InstructionCase>& cases);

} // namespace warpglass::proof

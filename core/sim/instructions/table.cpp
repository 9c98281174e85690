#include "core/sim/instructions/table.h"

#include <unordered_map>

namespace warpglass::sim {
namespace {

using InstructionTable = std::unordered_multimap<std::string_view, InstructionRow>;

InstructionTable make_instruction_table() {
    InstructionTable table;
    for (const auto group :
         {integer_instructions, bit_instructions, floating_instructions, half_instructions,
          comparison_instructions, logic_instructions, movement_instructions,
          conversion_instructions, load_store_instructions, atomic_instructions,
          control_instructions, barrier_instructions, collective_instructions,
          mbarrier_instructions, video_instructions}) {
        for (const InstructionRow& row : group()) {
            table.emplace(row.opcode, row);
        }
    }
    return table;
}

Operands operands_of(ptx::Type type) {
    if (type == ptx::Type::f32 || type == ptx::Type::f64) {
        return Operands::floating;
    }
    return ptx::is_float(type) ? Operands::half : Operands::integer;
}

bool lists_word(std::string_view words, std::string_view word) {
    while (!words.empty()) {
        const std::size_t length = std::min(words.find(' '), words.size());
        if (words.substr(0, length) == word) {
            return true;
        }
        words.remove_prefix(std::min(length + 1, words.size()));
    }
    return false;
}

bool understands_modifiers(const InstructionRow& row, std::string_view mnemonic) {
    for (auto dot = mnemonic.find('.'); dot != std::string_view::npos;
         dot = mnemonic.find('.', dot + 1)) {
        const std::size_t end = mnemonic.find_first_of(".: \t\r\n", dot + 1);
        const std::string_view modifier = mnemonic.substr(dot + 1, end - dot - 1);
        if (ptx::type_named(modifier) == ptx::Type::none && !lists_word(row.modifiers, modifier)) {
            return false;
        }
    }
    return true;
}

} // namespace

void lower_by_table(Lowering& lowering) {
    // Never destroyed: the program's own static objects may launch kernels while it exits.
    static const InstructionTable& table = *new InstructionTable(make_instruction_table());
    const ptx::Instruction& instruction = lowering.instruction();
    const auto [first, last] = table.equal_range(instruction.opcode());
    for (auto entry = first; entry != last; ++entry) {
        const InstructionRow& row = entry->second;
        if ((row.operands == Operands::any || row.operands == operands_of(instruction.type())) &&
            understands_modifiers(row, instruction.mnemonic)) {
            row.lower(lowering);
            return;
        }
    }
    throw NotSupported{};
}

} // namespace warpglass::sim

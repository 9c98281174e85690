#include "core/checks/device/code/flow.h"

#include <algorithm>

namespace warpglass::checks::device {
namespace {

using OperandKind = ptx::Operand::Kind;

void collect_slots(const ptx::Function& function, const ptx::Operand& operand,
                   std::vector<Slot>& slots) {
    if (operand.kind == OperandKind::reg) {
        slots.push_back(operand.index);
    } else if (operand.kind == OperandKind::variable &&
               function.variables[operand.index].space == ptx::StateSpace::param) {
        slots.push_back(static_cast<Slot>(function.registers.size()) + operand.index);
    }
    for (const ptx::Operand& part : operand.parts) {
        collect_slots(function, part, slots);
    }
}

bool writes_first_operand(const ptx::Instruction& instruction) {
    return instruction.has_destination() ||
           (instruction.opcode() == "st" && instruction.space() == ptx::StateSpace::param);
}

} // namespace

std::vector<std::uint32_t> successors(const ptx::Function& function, std::uint32_t index) {
    const ptx::Instruction& instruction = function.instructions[index];
    const std::string_view opcode = instruction.opcode();
    const bool jumps = opcode == "bra" || opcode == "brx";
    std::vector<std::uint32_t> next;
    if (jumps && !instruction.operands.empty() &&
        instruction.operands.back().kind == OperandKind::label) {
        const ptx::Label& label = function.labels[instruction.operands.back().index];
        for (const std::uint32_t target : label.targets) {
            next.push_back(function.labels[target].instruction);
        }
        if (label.targets.empty()) {
            next.push_back(label.instruction);
        }
    }
    const bool ends = jumps || opcode == "ret" || opcode == "exit" || opcode == "trap";
    if (!ends || instruction.guard != ptx::no_index) {
        next.push_back(index + 1);
    }
    std::erase_if(next, [&](std::uint32_t each) { return each >= function.instructions.size(); });
    return next;
}

std::vector<bool> reachable_from(const ptx::Function& function, std::uint32_t start,
                                 bool forward_only) {
    std::vector<bool> reached(function.instructions.size());
    reached[start] = true;
    for (std::vector<std::uint32_t> waiting{start}; !waiting.empty();) {
        const std::uint32_t index = waiting.back();
        waiting.pop_back();
        for (const std::uint32_t next : successors(function, index)) {
            if (!reached[next] && (!forward_only || next > index)) {
                reached[next] = true;
                waiting.push_back(next);
            }
        }
    }
    return reached;
}

std::optional<std::uint32_t> loop_end(const ptx::Function& function, std::uint32_t index) {
    for (std::uint32_t later = index; later < function.instructions.size(); ++later) {
        if (std::ranges::any_of(successors(function, later),
                                [&](std::uint32_t next) { return next <= index; })) {
            return later;
        }
    }
    return std::nullopt;
}

std::vector<Slot> slots_in(const ptx::Function& function, const ptx::Operand& operand) {
    std::vector<Slot> slots;
    collect_slots(function, operand, slots);
    return slots;
}

std::vector<Slot> slots_written(const ptx::Function& function,
                                const ptx::Instruction& instruction) {
    return writes_first_operand(instruction) ? slots_in(function, instruction.operands.front())
                                             : std::vector<Slot>{};
}

std::vector<Slot> slots_read(const ptx::Function& function, const ptx::Instruction& instruction) {
    std::vector<Slot> slots;
    for (std::size_t nth = writes_first_operand(instruction) ? 1 : 0;
         nth < instruction.operands.size(); ++nth) {
        collect_slots(function, instruction.operands[nth], slots);
    }
    return slots;
}

bool accesses_memory(const ptx::Instruction& instruction) {
    return address_operand(instruction) != nullptr && instruction.space() != ptx::StateSpace::param;
}

const ptx::Operand* address_operand(const ptx::Instruction& instruction) {
    const auto found =
        std::ranges::find(instruction.operands, OperandKind::address, &ptx::Operand::kind);
    return found == instruction.operands.end() ? nullptr : &*found;
}

std::string_view callee_of(const ptx::Instruction& instruction) {
    if (instruction.opcode() != "call") {
        return {};
    }
    const auto found =
        std::ranges::find(instruction.operands, OperandKind::symbol, &ptx::Operand::kind);
    return found == instruction.operands.end() ? std::string_view{} : found->name;
}

} // namespace warpglass::checks::device

#include "core/checks/device/code/local_variables.h"

#include "core/checks/device/code/debug_info.h"

#include <algorithm>
#include <set>

namespace warpglass::checks::device {
namespace {

// Follows typedefs, qualifiers and array dimensions down to a type that has a size.
bool measure_variable(const std::map<std::uint64_t, DebugEntry>& entries, std::uint64_t type,
                      LocalVariable& variable) {
    constexpr unsigned deepest_type = 64;
    std::uint64_t count = 1;
    for (unsigned depth = 0; depth < deepest_type; ++depth) {
        const auto found = entries.find(type);
        if (found == entries.end()) {
            return false;
        }
        const DebugEntry& entry = found->second;
        const bool is_pointer = entry.tag == DebugEntry::Tag::pointer;
        if (entry.tag == DebugEntry::Tag::array) {
            variable.element.clear();
            for (auto next = std::next(found);
                 next != entries.end() && next->second.tag == DebugEntry::Tag::subrange; ++next) {
                count *= next->second.count;
            }
        } else if (variable.element.empty()) {
            variable.element = is_pointer ? "pointer" : entry.name;
        }
        if (entry.tag != DebugEntry::Tag::array && (is_pointer || entry.byte_size != 0)) {
            variable.element_bytes = is_pointer ? sizeof(std::uint64_t) : entry.byte_size;
            variable.bytes = count * variable.element_bytes;
            return variable.bytes != 0;
        }
        type = entry.type;
    }
    return false;
}

// The offset in the frame, if the instruction is `add %rd1, %SP, 16`.
std::optional<std::int64_t> frame_offset_taken(const ptx::Function& function,
                                               const ptx::Instruction& instruction) {
    const auto& operands = instruction.operands;
    if (instruction.opcode() == "add" && operands.size() == 3 &&
        operands[1].kind == ptx::Operand::Kind::reg &&
        function.registers[operands[1].index].name.starts_with("%SP") &&
        operands[2].kind == ptx::Operand::Kind::integer) {
        return operands[2].value;
    }
    return std::nullopt;
}

// The frame offsets that an address may be computed from. nvcc adds an index to a pointer, in that
// order. -1 stands for any other source.
std::set<std::int64_t> roots_of_address(const ptx::Function& function, std::vector<Slot> waiting) {
    std::set<std::int64_t> roots;
    std::set<Slot> seen;
    while (!waiting.empty()) {
        const Slot slot = waiting.back();
        waiting.pop_back();
        if (!seen.insert(slot).second) {
            continue;
        }
        for (const ptx::Instruction& instruction : function.instructions) {
            if (!instruction.has_destination() ||
                instruction.operands[0].kind != ptx::Operand::Kind::reg ||
                instruction.operands[0].index != slot) {
                continue;
            }
            const std::string_view opcode = instruction.opcode();
            const bool derives =
                opcode == "add" || opcode == "sub" || opcode == "mov" || opcode == "cvta";
            if (const auto offset = frame_offset_taken(function, instruction)) {
                roots.insert(*offset);
            } else if (derives && instruction.operands[1].kind == ptx::Operand::Kind::reg) {
                waiting.push_back(instruction.operands[1].index);
            } else {
                roots.insert(-1);
            }
        }
    }
    return roots;
}

} // namespace

Frames read_frames(const ptx::Module& module) {
    const auto entries = read_debug_entries(module);
    Frames frames;
    for (const auto& [offset, entry] : entries) {
        LocalVariable variable{.name = entry.name,
                               .offset = entry.frame_offset,
                               .line = static_cast<std::uint32_t>(entry.line)};
        if (entry.frame.starts_with("__local_depot") &&
            measure_variable(entries, entry.type, variable)) {
            frames[entry.frame].push_back(std::move(variable));
        }
    }
    return frames;
}

const LocalVariable* variable_accessed(const Frames& frames, const CodePlace& access) {
    const ptx::Function& function = *access.function;
    const ptx::Operand* address = address_operand(access.instruction());
    const auto depot =
        std::ranges::find(function.variables, ptx::StateSpace::local, &ptx::Variable::space);
    if (address == nullptr || depot == function.variables.end() || !frames.contains(depot->name)) {
        return nullptr;
    }
    const auto roots = roots_of_address(function, slots_in(function, *address));
    if (roots.size() != 1) {
        return nullptr;
    }
    const auto& variables = frames.at(depot->name);
    const auto found = std::ranges::find(variables, static_cast<std::uint64_t>(*roots.begin()),
                                         &LocalVariable::offset);
    return found == variables.end() ? nullptr : &*found;
}

} // namespace warpglass::checks::device

#include "core/checks/device/code/guards.h"

#include <algorithm>
#include <set>

namespace warpglass::checks::device {
namespace {

bool reads_thread_index(const ptx::Instruction& instruction) {
    return std::ranges::any_of(instruction.operands, [](const ptx::Operand& operand) {
        return operand.name.starts_with("%tid") || operand.name == "%laneid";
    });
}

std::set<Slot> slots_that_vary_by_thread(const ptx::Function& function) {
    std::set<Slot> varying;
    for (bool grew = true; grew;) {
        grew = false;
        for (const ptx::Instruction& instruction : function.instructions) {
            // A vote of the whole block gives all threads one answer.
            const bool uniform =
                instruction.has("red") ||
                callee_of(instruction).find("syncthreads") != std::string_view::npos;
            const bool varies =
                reads_thread_index(instruction) ||
                std::ranges::any_of(slots_read(function, instruction),
                                    [&](Slot slot) { return varying.contains(slot); });
            if (varies && !uniform) {
                for (const Slot slot : slots_written(function, instruction)) {
                    grew |= varying.insert(slot).second;
                }
            }
        }
    }
    return varying;
}

// Whether the side of a branch that starts at `start` leaves before the function's own end. With
// `return` statements, that end is the last of the jumps to a `ret` that has no line of its own.
bool leaves_by_return(const ptx::Function& function, std::uint32_t start) {
    const auto& body = function.instructions;
    const std::vector<bool> reached = reachable_from(function, start, false);
    if (!reached.back()) {
        return true; // it exits, or traps
    }
    auto end = static_cast<std::uint32_t>(body.size() - 1);
    while (end > 0 && body[end].opcode() != "bra") {
        --end;
    }
    return start < end && !reached[end] && body[end].location == body.back().location;
}

// The successor of a branch that cannot get to `place`, if the other can.
std::optional<std::uint32_t> side_that_skips(const CodePlace& place, std::uint32_t branch) {
    const auto sides = successors(*place.function, branch);
    if (sides.size() != 2) {
        return std::nullopt;
    }
    for (const bool forward_only : {false, true}) {
        const bool first = reachable_from(*place.function, sides[0], forward_only)[place.index];
        const bool second = reachable_from(*place.function, sides[1], forward_only)[place.index];
        if (first != second) {
            return first ? sides[1] : sides[0];
        }
    }
    return std::nullopt;
}

void add_own_guards(const CodePlace& place, Guards& guards) {
    const ptx::Function& function = *place.function;
    const std::set<Slot> varying = slots_that_vary_by_thread(function);
    for (std::uint32_t index = 0; index < function.instructions.size(); ++index) {
        const auto skip = side_that_skips(place, index);
        if (skip && leaves_by_return(function, *skip)) {
            guards.returns = true;
        } else if (skip) {
            guards.bypasses = true;
            guards.by_thread |= varying.contains(function.instructions[index].guard);
        }
    }
}

// Every direct call that the kernel may make, at any depth.
std::vector<CodePlace> calls_under(const std::vector<ptx::Module>& modules,
                                   std::string_view kernel) {
    std::vector<CodePlace> calls;
    std::set<std::string_view> seen{kernel};
    for (std::vector<std::string_view> waiting{kernel}; !waiting.empty();) {
        const std::string_view name = waiting.back();
        waiting.pop_back();
        for (const ptx::Module& module : modules) {
            const ptx::Function* function = module.find_function(name);
            for (std::uint32_t index = 0;
                 function != nullptr && index < function->instructions.size(); ++index) {
                const std::string_view callee = callee_of(function->instructions[index]);
                if (callee.empty()) {
                    continue;
                }
                calls.push_back({&module, function, index});
                if (seen.insert(callee).second) {
                    waiting.push_back(callee);
                }
            }
        }
    }
    return calls;
}

} // namespace

Guards find_guards(const std::vector<ptx::Module>& modules, const CodePlace& place,
                   std::string_view kernel) {
    const std::vector<CodePlace> calls = calls_under(modules, kernel);
    Guards guards;
    std::set<std::string_view> seen;
    for (std::vector<CodePlace> waiting{place}; !waiting.empty();) {
        const CodePlace next = waiting.back();
        waiting.pop_back();
        add_own_guards(next, guards);
        if (seen.insert(next.function->name).second) {
            std::ranges::copy_if(calls, std::back_inserter(waiting), [&](const CodePlace& call) {
                return callee_of(call.instruction()) == next.function->name;
            });
        }
    }
    return guards;
}

} // namespace warpglass::checks::device

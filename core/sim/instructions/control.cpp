// Branches, calls, and the ways in which a thread ends.
#include "core/sim/instructions/handlers.h"
#include "core/sim/instructions/lanewise.h"
#include "core/sim/instructions/table.h"
#include "core/sim/machine/block.h"

namespace warpglass::sim {
namespace {
namespace control {

using FaultKind = events::DeviceFault::Kind;

const Op* jump_forward(const Op* op, Warp& /*warp*/) {
    return op + op->immediate;
}
const Op* jump_back(const Op* op, Warp& warp) {
    return warp.loop_back(op, op + op->immediate);
}

void tell_divergence(const Op* op, const Warp& warp, LaneMask taken) {
    events::BlockObserver* observer = warp.block().observer();
    if (observer != nullptr && (op->mode & branch_is_silent) == 0) {
        const bool inverted = (op->mode & branch_was_inverted) != 0;
        observer->on_divergence(warp.site_of(op), warp.index(), warp.active(),
                                inverted ? warp.active() & ~taken : taken);
    }
}

// The lanes that are further behind go on, and the others wait for them.
template <bool Backward> const Op* branch(const Op* op, Warp& warp) {
    const LaneMask flip = 0 - (op->mode & branch_if_false);
    const LaneMask taken = (warp.predicate(op->slots[0]) ^ flip) & warp.active();
    if (taken == 0) {
        return op + 1;
    }
    if (taken != warp.active()) {
        tell_divergence(op, warp, taken);
        if constexpr (!Backward) {
            warp.send(taken, op + op->immediate, warp.depth());
            return op + 1;
        }
        warp.send(warp.active() & ~taken, op + 1, warp.depth());
    }
    return Backward ? jump_back(op, warp) : jump_forward(op, warp);
}

void save_registers(const Warp& warp, std::span<const Value> registers, unsigned lane,
                    std::vector<u64>& to) {
    for (const Value value : registers) {
        if (value.width == Width::predicate) {
            to.push_back(warp.predicate(value.slot));
        } else {
            to.push_back(value.width == Width::wide ? warp.row<u64>(value.slot)[lane]
                                                    : warp.row<u32>(value.slot)[lane]);
        }
    }
}

void restore_registers(Warp& warp, std::span<const Value> registers, unsigned lane,
                       std::vector<u64>& from) {
    const u64* saved = from.data() + from.size() - registers.size();
    for (const Value value : registers) {
        const u64 bits = *saved++;
        if (value.width == Width::predicate) {
            *warp.row<u32>(value.slot) ^= (warp.predicate(value.slot) ^ bits) & 1U << lane;
        } else if (value.width == Width::wide) {
            warp.row<u64>(value.slot)[lane] = bits;
        } else {
            warp.row<u32>(value.slot)[lane] = static_cast<u32>(bits);
        }
    }
    from.resize(from.size() - registers.size());
}

// All routines use the same rows, so a caller saves those that it still needs.
void enter(const Op* op, Warp& warp, const Routine& routine, LaneMask lanes) {
    const Machine& machine = warp.block().machine();
    const Program& program = *machine.program;
    const SourceLine line = warp.site_of(op).line;
    warp.block().check_time(warp, op);
    warp.call_stacks.resize(warp_size);
    for_each_lane(lanes, [&](unsigned lane) {
        CallStack& stack = warp.call_stacks[lane];
        // Only recursion can overflow: the compiler makes room for every other chain of calls.
        const bool recurs = std::any_of(stack.calls.rbegin(), stack.calls.rend(),
                                        [&](const CallStack::Call& call) { return call.op == op; });
        const u64 used = (stack.calls.empty() ? 0 : stack.calls.back().stack_bytes) +
                         (recurs ? routine.stack_bytes : 0);
        if (used > machine.limits.stack_bytes) {
            throw Halt{warp.block().fault(FaultKind::stack_overflow, warp, op, lane)};
        }
        stack.calls.push_back({op, warp.frames[lane], used, line});
        save_registers(warp, program.saved_registers[op->mode], lane, stack.saved);
        warp.frames[lane] += op->frame;
        warp.local.grow_to(u64{warp.frames[lane]} + routine.frame_bytes);
    });
    warp.send(lanes, &program.ops[routine.entry], warp.depth() + 1);
}

const Op* call_directly(const Op* op, Warp& warp) {
    enter(op, warp, warp.block().machine().program->routines[op->immediate], warp.active());
    return op;
}

const Op* call_indirectly(const Op* op, Warp& warp) {
    const Program& program = *warp.block().machine().program;
    const Address* targets = warp.row<Address>(op->slots[0]);
    while (warp.active() != 0) {
        const unsigned leader = first_lane(warp.active());
        const auto routine = program.routine_at.find(targets[leader]);
        if (routine == program.routine_at.end()) {
            events::DeviceFault fault =
                warp.block().fault(FaultKind::illegal_address, warp, op, leader);
            fault.address = targets[leader];
            throw Halt{std::move(fault)};
        }
        LaneMask lanes = 0;
        for_each_lane(warp.active(), [&](unsigned lane) {
            lanes |= targets[lane] == targets[leader] ? 1U << lane : 0;
        });
        enter(op, warp, program.routines[routine->second], lanes);
    }
    return op;
}

const Op* return_from_call(const Op* op, Warp& warp) {
    const Program& program = *warp.block().machine().program;
    while (warp.active() != 0) {
        const Op* call = warp.call_stacks[first_lane(warp.active())].calls.back().op;
        LaneMask lanes = 0;
        for_each_lane(warp.active(), [&](unsigned lane) {
            CallStack& stack = warp.call_stacks[lane];
            if (stack.calls.back().op == call) {
                lanes |= 1U << lane;
                warp.frames[lane] = stack.calls.back().caller_frame;
                stack.calls.pop_back();
                restore_registers(warp, program.saved_registers[call->mode], lane, stack.saved);
            }
        });
        warp.note_return(call);
        warp.send(lanes, call + 1, warp.depth() - 1);
    }
    return op;
}

const Op* exit_lanes(const Op* op, Warp& warp) {
    warp.exit();
    return op;
}

const Op* trap(const Op* op, Warp& warp) {
    throw Halt{warp.block().fault(FaultKind::trap, warp, op, first_lane(warp.active()))};
}

const Op* stop_unsupported(const Op* op, Warp& warp) {
    const std::string& feature = warp.block().machine().program->unsupported[op->mode];
    throw Halt{.unsupported = Unsupported{feature, warp.site_of(op).line}};
}

bool is_case(u32 index, u32 which) {
    return index == which;
}

void lower_bra(Lowering& l) {
    if (l.operand_count() != 1) {
        throw NotSupported{};
    }
    l.code().jump(l.block_of(l.operand(0).index));
}

void lower_brx(Lowering& l) {
    Builder& code = l.code();
    const Value index = l.source(0, ptx::Type::u32);
    if (l.operand(1).kind != ptx::Operand::Kind::label) {
        throw NotSupported{};
    }
    u32 which = 0;
    for (const std::uint32_t label : l.function().labels[l.operand(1).index].targets) {
        const BlockId next = code.new_block();
        code.branch(compute<is_case>(code, index, code.narrow(which++)), 0, l.block_of(label),
                    next);
        code.enter(next);
    }
    code.emit(trap, Role::effect, {}, {});
    code.end_block();
}

template <Handler Run> void lower_ending(Lowering& l) {
    l.code().emit(Run, Role::effect, {}, {});
    l.code().end_block();
}

} // namespace control
} // namespace

Handler branch_handler(bool backward) {
    return backward ? control::branch<true> : control::branch<false>;
}
Handler jump_handler(bool backward) {
    return backward ? control::jump_back : control::jump_forward;
}
Handler call_handler(bool indirect) {
    return indirect ? control::call_indirectly : control::call_directly;
}
Handler return_handler() {
    return control::return_from_call;
}
Handler exit_handler() {
    return control::exit_lanes;
}
Handler unsupported_handler() {
    return control::stop_unsupported;
}

InstructionRows control_instructions() {
    using namespace control;
    return {
        {"bra", lower_bra, "uni"},
        {"brx", lower_brx, "idx uni"},
        {"call", [](Lowering& l) { l.lower_call(); }, "uni"},
        {"ret", [](Lowering& l) { l.lower_return(); }, "uni"},
        {"exit", lower_ending<exit_lanes>},
        {"trap", lower_ending<trap>},
        {"brkpt", lower_ending<trap>},
    };
}

} // namespace warpglass::sim

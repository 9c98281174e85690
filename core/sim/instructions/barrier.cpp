// Barriers of a block and of a warp, and fences. Memory here is always in order, so a fence is only
// told.
#include "core/sim/instructions/access.h"
#include "core/sim/instructions/handlers.h"
#include "core/sim/instructions/lanewise.h"
#include "core/sim/instructions/table.h"

namespace warpglass::sim {
namespace {
namespace barrier {

// Its inputs are the barrier's number, the count of threads, and the vote.
template <bool Waits> const Op* arrive(const Op* op, Warp& warp) {
    const unsigned leader = first_lane(warp.active());
    warp.block().arrive(warp, op,
                        {warp.row<u32>(op->slots[0])[leader], warp.row<u32>(op->slots[1])[leader],
                         warp.predicate(op->slots[2]) & warp.active(), Waits});
    return op + 1;
}

const Op* count_votes(const Op* op, Warp& warp) {
    const u32 yes = warp.votes.yes;
    warp.set_row(warp.row<u32>(op->slots[0]), [yes](unsigned) { return yes; });
    return op + 1;
}

template <bool All> const Op* judge_votes(const Op* op, Warp& warp) {
    const bool carried = All ? warp.votes.yes == warp.votes.cast : warp.votes.yes != 0;
    warp.set_predicate(op->slots[0], carried ? all_lanes : 0);
    return op + 1;
}

const Op* do_nothing(const Op* op, Warp& /*warp*/) {
    return op + 1;
}

const Op* fence(const Op* op, Warp& warp) {
    if (events::BlockObserver* observer = warp.block().observer()) {
        observer->on_fence(warp.index(), warp.active(), op->memory.scope);
    }
    return op + 1;
}

void lower_warp_barrier(Lowering& l) {
    const Value mask = l.source(0, ptx::Type::b32);
    Op& op = l.code().emit(meeting_handler(), Role::effect, {}, {mask, mask}).op;
    op.inner = do_nothing;
    op.memory.ordering = events::Ordering::acquire_release;
}

void lower_bar(Lowering& l) {
    if (l.has("warp")) {
        lower_warp_barrier(l);
        return;
    }
    Builder& code = l.code();
    const std::size_t reduces = l.has("red") ? 1 : 0;
    const Value number = l.source(reduces, ptx::Type::u32);
    const bool counted = l.operand_count() == 2 + 2 * reduces;
    const Value threads = counted ? l.source(reduces + 1, ptx::Type::u32) : code.narrow(0);
    const Value vote = reduces != 0 ? l.source(l.operand_count() - 1, ptx::Type::pred)
                                    : code.zero(Width::predicate);
    code.emit(l.has("arrive") ? arrive<false> : arrive<true>, Role::effect, {},
              {number, threads, vote});
    if (reduces != 0) {
        const Handler judge = l.has("and") ? judge_votes<true> : judge_votes<false>;
        l.result(l.has("popc") ? code.emit_pure(count_votes, Width::narrow, {}, {})
                               : code.emit_pure(judge, Width::predicate, {}, {}));
    }
}

void lower_fence(Lowering& l) {
    l.code().emit(fence, Role::effect, {}, {}).op.memory =
        memory_form(l, events::Ordering::acquire_release);
}

} // namespace barrier
} // namespace

InstructionRows barrier_instructions() {
    using namespace barrier;
    constexpr std::string_view modifiers = "cta sync arrive red popc and or aligned warp";
    return {
        {"bar", lower_bar, modifiers},
        {"barrier", lower_bar, modifiers},
        {"membar", lower_fence, "cta gl sys"},
        {"fence", lower_fence, "sc acq_rel acquire release cta cluster gpu sys"},
    };
}

} // namespace warpglass::sim

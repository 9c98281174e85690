// Shuffles, votes, matches and reductions. Each is a meeting (see Warp::meet), after which its
// handler here finds what all the lanes brought.
#include "core/sim/instructions/handlers.h"
#include "core/sim/instructions/lanewise.h"
#include "core/sim/instructions/logic.h"
#include "core/sim/instructions/resize.h"
#include "core/sim/instructions/table.h"

namespace warpglass::sim {
namespace {
namespace collective {

const Op* meet(const Op* op, Warp& warp) {
    warp.meet(op);
    return op + 1;
}

enum class Shuffle : std::uint8_t { up, down, butterfly, index };

// Out of range, a lane gets its own value; from a lane that is not there, zero.
template <Shuffle Kind> const Op* shuffle(const Op* op, Warp& warp) {
    const u32* distances = warp.row<u32>(op->input(2));
    const u32* bounds = warp.row<u32>(op->input(3));
    Lanes<s32> sources;
    LaneMask in_range = 0;
    WARPGLASS_VECTOR_LOOP
    for (s32 lane = 0; lane < s32{warp_size}; ++lane) {
        const auto distance = static_cast<s32>(distances[lane] % warp_size);
        const auto segment = static_cast<s32>((bounds[lane] >> 8U) % warp_size);
        const s32 limit =
            (lane & segment) | (static_cast<s32>(bounds[lane] % warp_size) & ~segment);
        const s32 source = Kind == Shuffle::up          ? lane - distance
                           : Kind == Shuffle::down      ? lane + distance
                           : Kind == Shuffle::butterfly ? lane ^ distance
                                                        : (lane & segment) | (distance & ~segment);
        const bool valid = Kind == Shuffle::up ? source >= limit : source <= limit;
        sources[lane] = valid ? source : lane;
        in_range |= lane_bits<u32>[lane] & (valid ? all_lanes : 0);
    }
    Lanes<u32> brought{};
    blend(brought.data(), warp.meeting.values, warp.meeting.present);
    warp.set_row(warp.row<u32>(op->slots[0]),
                 [&](unsigned lane) { return brought[sources[lane]]; });
    warp.set_predicate(op->slots[1], in_range);
    return op + 1;
}

// Gives each active lane `result_for(lane, the lanes that it met)`.
template <typename ResultFor> const Op* finish(const Op* op, Warp& warp, ResultFor result_for) {
    Lanes<u32> results{};
    for_each_lane(warp.active(), [&](unsigned lane) {
        results[lane] = result_for(lane, warp.meeting.masks[lane] & warp.meeting.present);
    });
    blend(warp.row<u32>(op->slots[0]), results.data(), warp.active());
    return op + 1;
}

LaneMask lanes_that_brought(const Warp& warp, u32 value) {
    LaneMask lanes = 0;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
        lanes |= lane_bits<u32>[lane] & (warp.meeting.values[lane] == value ? all_lanes : 0);
    }
    return lanes;
}

const Op* ballot(const Op* op, Warp& warp) {
    const LaneMask yes = lanes_that_brought(warp, 1) & warp.meeting.present;
    const u32* masks = warp.meeting.masks;
    warp.set_row(warp.row<u32>(op->slots[0]), [=](unsigned lane) { return masks[lane] & yes; });
    return op + 1;
}

enum class Vote : std::uint8_t { all, any, uniform };

template <Vote Kind> const Op* vote(const Op* op, Warp& warp) {
    const LaneMask yes = lanes_that_brought(warp, 1);
    return finish(op, warp, [&](unsigned, LaneMask met) {
        const bool all = (met & ~yes) == 0;
        const bool any = (met & yes) != 0;
        return (Kind == Vote::all ? all : (Kind == Vote::any ? any : all || !any)) ? 1U : 0U;
    });
}

template <bool All> const Op* match(const Op* op, Warp& warp) {
    return finish(op, warp, [&](unsigned lane, LaneMask met) {
        const LaneMask same = met & lanes_that_brought(warp, warp.meeting.values[lane]);
        return All && same != met ? 0 : same;
    });
}

template <typename T> struct Least {
    T operator()(T a, T b) const { return std::min(a, b); }
};
template <typename T> struct Greatest {
    T operator()(T a, T b) const { return std::max(a, b); }
};

template <typename Operator> const Op* reduce(const Op* op, Warp& warp) {
    LaneMask reduced = 0;
    u32 total = 0;
    return finish(op, warp, [&](unsigned, LaneMask met) {
        if (met != 0 && std::exchange(reduced, met) != met) {
            total = warp.meeting.values[first_lane(met)];
            for_each_lane(met & (met - 1), [&](unsigned lane) {
                total = Operator()(total, warp.meeting.values[lane]);
            });
        }
        return total;
    });
}

const Op* active_mask(const Op* op, Warp& warp) {
    const LaneMask active = warp.active();
    warp.set_row(warp.row<u32>(op->slots[0]), [active](unsigned) { return active; });
    return op + 1;
}

bool is_set(u32 a) {
    return a != 0;
}

Value active_lanes(Builder& code) {
    const Value lanes = code.new_register(Width::narrow);
    code.emit(active_mask, Role::effect, {lanes}, {});
    return lanes;
}

// Without .sync, as on older GPUs, the lanes that are there take part.
Value member_mask(Lowering& l) {
    return l.has("sync") ? l.source(l.operand_count() - 1, ptx::Type::b32) : active_lanes(l.code());
}

Value emit_meeting(Lowering& l, Handler handler, Value brought) {
    const Value mask = member_mask(l);
    const Value result = l.code().new_register(Width::narrow);
    l.code().emit(meeting_handler(), Role::effect, {result}, {mask, brought}).op.inner = handler;
    return result;
}

void write_value_and_predicate(Lowering& l, Value value, Value predicate) {
    const ptx::Operand& target = l.operand(0);
    const bool both = target.kind == ptx::Operand::Kind::pair;
    l.write(both ? target.parts[0] : target, value, ptx::Type::b32);
    if (both) {
        l.write(target.parts[1], predicate, ptx::Type::pred);
    }
}

void lower_shfl(Lowering& l) {
    const Handler handler = l.has("up")     ? vectorised<shuffle<Shuffle::up>>()
                            : l.has("down") ? vectorised<shuffle<Shuffle::down>>()
                            : l.has("bfly") ? vectorised<shuffle<Shuffle::butterfly>>()
                                            : vectorised<shuffle<Shuffle::index>>();
    const auto source = [&](std::size_t index) { return l.source(index, ptx::Type::b32); };
    const Value value = l.code().new_register(Width::narrow);
    const Value in_range = l.code().new_register(Width::predicate);
    l.code()
        .emit(meeting_handler(), Role::effect, {value, in_range},
              {member_mask(l), source(1), source(2), source(3)})
        .op.inner = handler;
    write_value_and_predicate(l, value, in_range);
}

void lower_vote(Lowering& l) {
    Builder& code = l.code();
    const Value brought =
        select(code, l.source(1, ptx::Type::pred), code.narrow(1), code.narrow(0));
    if (l.has("ballot")) {
        l.result(emit_meeting(l, vectorised<ballot>(), brought));
        return;
    }
    const Handler handler =
        l.has("all") ? vote<Vote::all> : (l.has("any") ? vote<Vote::any> : vote<Vote::uniform>);
    l.result(compute<is_set>(code, emit_meeting(l, handler, brought)));
}

void lower_match(Lowering& l) {
    Builder& code = l.code();
    const Handler handler = l.has("all") ? match<true> : match<false>;
    const Value value = l.source(1);
    Value lanes = emit_meeting(l, handler, extract_part(code, value, 4, 0));
    if (value.width == Width::wide) {
        lanes =
            combine(code, "and", lanes, emit_meeting(l, handler, extract_part(code, value, 4, 1)));
    }
    write_value_and_predicate(l, lanes, compute<is_set>(code, lanes));
}

void lower_redux(Lowering& l) {
    const bool is_signed = ptx::is_signed(l.type());
    const std::array<std::pair<std::string_view, Handler>, 6> handlers{{
        {"add", reduce<std::plus<u32>>},
        {"min", is_signed ? reduce<Least<s32>> : reduce<Least<u32>>},
        {"max", is_signed ? reduce<Greatest<s32>> : reduce<Greatest<u32>>},
        {"and", reduce<std::bit_and<u32>>},
        {"or", reduce<std::bit_or<u32>>},
        {"xor", reduce<std::bit_xor<u32>>},
    }};
    for (const auto& [name, handler] : handlers) {
        if (l.has(name)) {
            l.result(emit_meeting(l, handler, l.source(1, ptx::Type::b32)));
            return;
        }
    }
    throw NotSupported{};
}

} // namespace collective
} // namespace

Handler meeting_handler() {
    return collective::meet;
}

InstructionRows collective_instructions() {
    using namespace collective;
    return {
        {"shfl", lower_shfl, "sync up down bfly idx"},
        {"vote", lower_vote, "sync all any uni ballot"},
        {"match", lower_match, "sync all any"},
        {"redux", lower_redux, "sync add min max and or xor", Operands::integer},
        {"activemask", [](Lowering& l) { l.result(active_lanes(l.code())); }},
    };
}

} // namespace warpglass::sim

// Logic and shift instructions.
#include "core/sim/instructions/logic.h"

#include "core/sim/instructions/lanewise.h"
#include "core/sim/instructions/resize.h"
#include "core/sim/instructions/table.h"

namespace warpglass::sim {
namespace {
namespace logic {

template <typename Operator, typename T> T bitwise(T a, T b) {
    return Operator()(a, b);
}

template <typename Operator> const Op* on_predicates(const Op* op, Warp& warp) {
    warp.set_predicate(op->slots[0],
                       Operator()(warp.predicate(op->slots[1]), warp.predicate(op->slots[2])));
    return op + 1;
}

template <typename Operator> Value combine_with(Builder& code, Value a, Value b) {
    if (a.width == Width::predicate) {
        const std::array widths{Width::predicate, Width::predicate};
        return code.emit_pure(on_predicates<Operator>, Width::predicate, widths, {a, b});
    }
    return compute_by_width<bitwise<Operator, u32>, bitwise<Operator, u64>>(code, a, b);
}

template <typename T> T is_zero(T a) {
    return a == 0 ? 1 : 0;
}

u32 look_up(u32 a, u32 b, u32 c, u32 table) {
    u32 result = 0;
    for (unsigned row = 0; row < 8; ++row) {
        const u32 matches =
            ((row & 4U) != 0 ? a : ~a) & ((row & 2U) != 0 ? b : ~b) & ((row & 1U) != 0 ? c : ~c);
        result |= (table >> row & 1U) != 0 ? matches : 0;
    }
    return result;
}

// A shift by the width or more is not undefined, as in C++: all bits are shifted out.
template <typename T> T shift_left(T a, T count) {
    return a << (count % (8 * sizeof(T))) & (count < 8 * sizeof(T) ? ~T{0} : T{0});
}

template <typename T> T shift_right(T a, T count) {
    return a >> (count % (8 * sizeof(T))) & (count < 8 * sizeof(T) ? ~T{0} : T{0});
}

template <typename T> T shift_right_signed(T a, T count) {
    const T sign = 0 - (a >> (8 * sizeof(T) - 1));
    return shift_right<T>(a ^ sign, count) ^ sign;
}

template <bool Left, bool Clamps> u32 funnel(u32 low, u32 high, u32 count) {
    count = Clamps ? std::min(count, 32U) : count % 32;
    return Left ? shift_left(high, count) | shift_right(low, 32 - count)
                : shift_right(low, count) | shift_left(high, 32 - count);
}

void lower_combination(Lowering& l) {
    l.result(combine(l.code(), l.instruction().opcode(), l.source(1), l.source(2)));
}

void lower_not(Lowering& l) {
    const Value a = l.source(1);
    l.result(a.width == Width::predicate
                 ? invert(l.code(), a)
                 : combine(l.code(), "xor", a, l.code().bank().constant(~u64{0}, a.width)));
}

void lower_cnot(Lowering& l) {
    l.result(compute_by_width<is_zero<u32>, is_zero<u64>>(l.code(),
                                                          extend(l.code(), l.source(1), l.type())));
}

void lower_lop3(Lowering& l) {
    l.result(compute_each<look_up>(l.code(), l.source(1), l.source(2), l.source(3), l.source(4)));
}

// As wide as what is shifted, which suits vector lanes.
Value shift_count(Lowering& l) {
    const Width width = width_of(l.type());
    if (l.operand(2).kind == ptx::Operand::Kind::integer) {
        return l.code().bank().constant(static_cast<u32>(l.operand(2).value), width);
    }
    return resize(l.code(), l.source(2, ptx::Type::u32), ptx::Type::u32, width);
}

void lower_shl(Lowering& l) {
    const auto scaled = l.scaled_index(l.operand(1));
    if (scaled && l.type() == ptx::Type::b64 && l.operand(2).kind == ptx::Operand::Kind::integer) {
        const auto count = static_cast<unsigned>(std::min<u64>(l.operand(2).value, 64));
        l.note_scaled_index({scaled->index, scaled->is_signed, scaled->shift + count});
    }
    l.result(
        compute_by_width<shift_left<u32>, shift_left<u64>>(l.code(), l.source(1), shift_count(l)));
}

void lower_shr(Lowering& l) {
    const Value a = extend(l.code(), l.source(1), l.type());
    const Value count = shift_count(l);
    l.result(
        ptx::is_signed(l.type())
            ? compute_by_width<shift_right_signed<u32>, shift_right_signed<u64>>(l.code(), a, count)
            : compute_by_width<shift_right<u32>, shift_right<u64>>(l.code(), a, count));
}

template <bool Left> Value funnel_shift(Lowering& l) {
    return l.has("clamp")
               ? compute<funnel<Left, true>>(l.code(), l.source(1), l.source(2), l.source(3))
               : compute<funnel<Left, false>>(l.code(), l.source(1), l.source(2), l.source(3));
}

void lower_shf(Lowering& l) {
    l.result(l.has("l") ? funnel_shift<true>(l) : funnel_shift<false>(l));
}

} // namespace logic
} // namespace

Value combine(Builder& code, std::string_view operation, Value a, Value b) {
    if (operation == "and") {
        return logic::combine_with<std::bit_and<>>(code, a, b);
    }
    return operation == "or" ? logic::combine_with<std::bit_or<>>(code, a, b)
                             : logic::combine_with<std::bit_xor<>>(code, a, b);
}

InstructionRows logic_instructions() {
    using namespace logic;
    return {
        {"and", lower_combination}, {"or", lower_combination}, {"xor", lower_combination},
        {"not", lower_not},         {"cnot", lower_cnot},      {"lop3", lower_lop3},
        {"shl", lower_shl},         {"shr", lower_shr},        {"shf", lower_shf, "l r clamp wrap"},
    };
}

} // namespace warpglass::sim

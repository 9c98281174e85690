// Integer arithmetic, and its extended-precision forms. 16-bit operations are done in 32 bits.
#include "core/sim/instructions/lanewise.h"
#include "core/sim/instructions/resize.h"
#include "core/sim/instructions/table.h"

#include <limits>

namespace warpglass::sim {
namespace {
namespace integer {

template <typename T> T add(T a, T b) {
    return a + b;
}
template <typename T> T subtract(T a, T b) {
    return a - b;
}
template <typename T> T multiply(T a, T b) {
    return a * b;
}
template <typename T> T multiply_add(T a, T b, T c) {
    return a * b + c;
}
template <typename T> T negate(T a) {
    return 0 - a;
}

template <typename T> T absolute(T a) {
    return static_cast<std::make_signed_t<T>>(a) < 0 ? 0 - a : a;
}

template <int Sign> s32 saturated_sum(s32 a, s32 b) {
    return static_cast<s32>(std::clamp<s64>(a + Sign * s64{b}, std::numeric_limits<s32>::min(),
                                            std::numeric_limits<s32>::max()));
}

template <typename Wide, typename T> Wide multiply_wide(T a, T b) {
    return Wide{a} * b;
}

template <typename T> struct MultiplyHigh {
    static T of(T a, T b) {
        using Long = std::conditional_t<std::is_signed_v<T>, __int128_t, __uint128_t>;
        using Wide = std::conditional_t<sizeof(T) == 8, Long,
                                        std::conditional_t<std::is_signed_v<T>, s64, u64>>;
        return static_cast<T>(Wide{a} * b >> (8 * sizeof(T)));
    }
};

u32 upper_half(u32 a) {
    return a >> 16U;
}

template <bool Signed, unsigned Shift> u32 multiply_24(u32 a, u32 b) {
    const auto low_24 = [](u32 x) {
        return Signed ? s64{static_cast<s32>(x << 8U) >> 8} : s64{x & 0xffffffU};
    };
    return static_cast<u32>(low_24(a) * low_24(b) >> Shift);
}

// A GPU does not trap on a zero divisor: it gives all ones. 32-bit quotients are exact in a double,
// which unlike an integer can be divided in vector lanes.
template <typename T> struct Divide {
    static T of(T a, T b) {
        using Unsigned = std::make_unsigned_t<T>;
        constexpr auto all_ones = static_cast<T>(-1);
        const bool negates = std::is_signed_v<T> && b == all_ones;
        const T divisor = b == 0 || negates ? 1 : b;
        T quotient = 0;
        if constexpr (sizeof(T) == 4) {
            quotient = static_cast<T>(static_cast<double>(a) / static_cast<double>(divisor));
        } else {
            quotient = a / divisor;
        }
        quotient = negates ? static_cast<T>(0 - static_cast<Unsigned>(a)) : quotient;
        return b == 0 ? all_ones : quotient;
    }
};

template <typename T> struct Remainder {
    static T of(T a, T b) {
        using Unsigned = std::make_unsigned_t<T>;
        const auto whole = static_cast<Unsigned>(Divide<T>::of(a, b)) * static_cast<Unsigned>(b);
        return b == 0 ? static_cast<T>(-1) : static_cast<T>(static_cast<Unsigned>(a) - whole);
    }
};

template <typename T> struct Minimum {
    static T of(T a, T b) { return a < b ? a : b; }
};

template <typename T> struct Maximum {
    static T of(T a, T b) { return a > b ? a : b; }
};

template <typename T> T complement(T a) {
    return ~a;
}

template <typename T> T sum_with_carry(T a, T b, u32 carry) {
    return a + b + carry;
}

template <typename T> u32 carry_of_sum(T a, T b, u32 carry) {
    return a + b < a || a + b + carry < a + b ? 1 : 0;
}

Value extended_source(Lowering& l, std::size_t index) {
    return extend(l.code(), l.source(index), l.type());
}

Value sum_of(Lowering& l, Value a, Value b) {
    return compute_by_width<add<u32>, add<u64>>(l.code(), a, b);
}

// As in the hardware, a subtraction adds the complement, and its carry is the opposite of a borrow.
void finish_with_carry(Lowering& l, Value a, Value b, bool subtracts) {
    Builder& code = l.code();
    if (subtracts) {
        b = compute_by_width<complement<u32>, complement<u64>>(code, b);
    }
    const Value carry =
        l.instruction().opcode().ends_with('c') ? l.carry() : code.narrow(subtracts ? 1 : 0);
    const Value sum = compute_by_width<sum_with_carry<u32>, sum_with_carry<u64>>(code, a, b, carry);
    if (l.has("cc")) {
        code.move(l.carry(),
                  compute_by_width<carry_of_sum<u32>, carry_of_sum<u64>>(code, a, b, carry));
    }
    l.result(sum);
}

bool uses_carry(const Lowering& l) {
    return l.has("cc") || l.instruction().opcode().ends_with('c');
}

bool is_packed(const Lowering& l) {
    return l.has("s16x2") || l.has("u16x2");
}

// `Function` gets each pair of halves, extended to 32 bits.
template <auto Function> void lower_packed(Lowering& l) {
    Builder& code = l.code();
    const auto on_half = [&](unsigned which) {
        const auto source = [&](std::size_t index) {
            return extend(code, extract_part(code, l.source(index, ptx::Type::b32), 2, which),
                          l.has("s16x2") ? ptx::Type::s16 : ptx::Type::u16);
        };
        const Value value = compute<Function>(code, source(1), source(2));
        return l.has("relu") ? compute<Maximum<s32>::of>(code, value, code.narrow(0)) : value;
    };
    l.result(pack_halves(code, on_half(0), on_half(1)), ptx::Type::b32);
}

template <typename Index> const Op* add_scaled_index(const Op* op, Warp& warp) {
    const u64* bases = warp.row<u64>(op->slots[1]);
    const Index* indices = warp.row<Index>(op->slots[2]);
    const unsigned shift = op->mode;
    warp.set_row(warp.row<u64>(op->slots[0]), [=](unsigned lane) {
        return bases[lane] + (static_cast<u64>(s64{indices[lane]}) << shift);
    });
    return op + 1;
}

Value sum_of_sources(Lowering& l, Value a, Value b) {
    const auto scaled = l.scaled_index(l.operand(2));
    if (!scaled || a.width != Width::wide) {
        return sum_of(l, a, b);
    }
    const Value sum = l.code().new_register(Width::wide);
    const Handler run = scaled->is_signed ? vectorised<add_scaled_index<s32>>()
                                          : vectorised<add_scaled_index<u32>>();
    l.code().emit(run, Role::pure, {sum}, {a, scaled->index}).op.mode = scaled->shift;
    return sum;
}

void lower_add(Lowering& l) {
    if (is_packed(l)) {
        lower_packed<add<u32>>(l);
        return;
    }
    const Value a = l.source(1);
    const Value b = l.source(2);
    if (uses_carry(l)) {
        finish_with_carry(l, a, b, false);
        return;
    }
    l.result(l.has("sat") ? compute<saturated_sum<1>>(l.code(), a, b) : sum_of_sources(l, a, b));
    const auto base = l.frame_offset(l.operand(1));
    if (base && l.operand(2).kind == ptx::Operand::Kind::integer) {
        l.note_frame_pointer(add<u64>(*base, l.operand(2).value));
    }
}

void lower_sub(Lowering& l) {
    const Value a = l.source(1);
    const Value b = l.source(2);
    if (uses_carry(l)) {
        finish_with_carry(l, a, b, true);
    } else if (l.has("sat")) {
        l.result(compute<saturated_sum<-1>>(l.code(), a, b));
    } else {
        l.result(compute_by_width<subtract<u32>, subtract<u64>>(l.code(), a, b));
    }
}

ptx::Type product_type(const Lowering& l) {
    if (!l.has("wide")) {
        return l.type();
    }
    return ptx::size_of(l.type()) == 2 ? ptx::Type::b32 : ptx::Type::b64;
}

Value product_of_24_bits(Lowering& l) {
    const Value a = l.source(1);
    const Value b = l.source(2);
    if (ptx::is_signed(l.type())) {
        return l.has("hi") ? compute_each<multiply_24<true, 16>>(l.code(), a, b)
                           : compute_each<multiply_24<true, 0>>(l.code(), a, b);
    }
    return l.has("hi") ? compute_each<multiply_24<false, 16>>(l.code(), a, b)
                       : compute_each<multiply_24<false, 0>>(l.code(), a, b);
}

Value product(Lowering& l) {
    Builder& code = l.code();
    if (l.instruction().opcode().ends_with("24")) {
        return product_of_24_bits(l);
    }
    if (!l.has("hi") && !l.has("wide")) {
        return compute_by_width<multiply<u32>, multiply<u64>>(code, l.source(1), l.source(2));
    }
    const Value a = extended_source(l, 1);
    const Value b = extended_source(l, 2);
    if (ptx::size_of(l.type()) == 2) {
        const Value whole = compute<multiply<u32>>(code, a, b);
        return l.has("hi") ? compute<upper_half>(code, whole) : whole;
    }
    if (l.has("hi")) {
        return compute_integer<MultiplyHigh>(code, ptx::is_signed(l.type()), a, b);
    }
    return ptx::is_signed(l.type()) ? compute<multiply_wide<s64, s32>>(code, a, b)
                                    : compute<multiply_wide<u64, u32>>(code, a, b);
}

void lower_mul(Lowering& l) {
    const Value result = product(l);
    const auto factor = static_cast<u64>(l.operand(2).value);
    if (l.has("wide") && ptx::size_of(l.type()) == 4 &&
        l.operand(2).kind == ptx::Operand::Kind::integer && std::has_single_bit(factor) &&
        factor < (1U << 31U)) {
        l.note_scaled_index({l.source(1), ptx::is_signed(l.type()),
                             static_cast<unsigned>(std::countr_zero(factor))});
    }
    l.result(result, product_type(l));
}

void lower_mad(Lowering& l) {
    const Value addend = l.source(3, product_type(l));
    if (uses_carry(l)) {
        finish_with_carry(l, product(l), addend, false);
    } else if (l.has("sat")) {
        l.result(compute<saturated_sum<1>>(l.code(), product(l), addend));
    } else if (l.has("lo") && l.instruction().opcode() == "mad") {
        l.result(compute_by_width<multiply_add<u32>, multiply_add<u64>>(l.code(), l.source(1),
                                                                        l.source(2), addend));
    } else {
        l.result(sum_of(l, product(l), addend), product_type(l));
    }
}

template <template <typename> class Family> Value of_both_sources(Lowering& l) {
    return compute_integer<Family>(l.code(), ptx::is_signed(l.type()), extended_source(l, 1),
                                   extended_source(l, 2));
}

template <template <typename> class Family> void lower_binary(Lowering& l) {
    if (is_packed(l)) {
        lower_packed<Family<s32>::of>(l);
        return;
    }
    const Value value = of_both_sources<Family>(l);
    l.result(l.has("relu") ? compute<Maximum<s32>::of>(l.code(), value, l.code().narrow(0))
                           : value);
}

void lower_sad(Lowering& l) {
    const Value distance = compute_by_width<subtract<u32>, subtract<u64>>(
        l.code(), of_both_sources<Maximum>(l), of_both_sources<Minimum>(l));
    l.result(sum_of(l, distance, l.source(3)));
}

void lower_abs(Lowering& l) {
    l.result(compute_by_width<absolute<u32>, absolute<u64>>(l.code(), extended_source(l, 1)));
}

void lower_neg(Lowering& l) {
    l.result(compute_by_width<negate<u32>, negate<u64>>(l.code(), l.source(1)));
}

// dp4a multiplies four bytes by four bytes, and dp2a two halves by two of the bytes.
void lower_dot_product(Lowering& l) {
    Builder& code = l.code();
    const unsigned count = l.instruction().opcode() == "dp4a" ? 4 : 2;
    const auto part = [&](unsigned which, unsigned bytes, unsigned index) {
        const bool is_signed = ptx::is_signed(l.type(which));
        const ptx::Type type = bytes == 1 ? (is_signed ? ptx::Type::s8 : ptx::Type::u8)
                                          : (is_signed ? ptx::Type::s16 : ptx::Type::u16);
        return extend(code, extract_part(code, l.source(which + 1), bytes, index), type);
    };
    Value sum = l.source(3);
    for (unsigned i = 0; i < count; ++i) {
        sum = compute<multiply_add<u32>>(code, part(0, 4 / count, i),
                                         part(1, 1, i + (l.has("hi") ? 2 : 0)), sum);
    }
    l.result(sum);
}

} // namespace integer
} // namespace

InstructionRows integer_instructions() {
    using namespace integer;
    constexpr Operands only = Operands::integer;
    return {
        {"add", lower_add, "sat cc s16x2 u16x2", only},
        {"addc", lower_add, "cc", only},
        {"sub", lower_sub, "sat cc", only},
        {"subc", lower_sub, "cc", only},
        {"mul", lower_mul, "lo hi wide", only},
        {"mul24", lower_mul, "lo hi", only},
        {"mad", lower_mad, "lo hi wide sat cc", only},
        {"madc", lower_mad, "lo hi cc", only},
        {"mad24", lower_mad, "lo hi sat", only},
        {"sad", lower_sad, "", only},
        {"div", lower_binary<Divide>, "", only},
        {"rem", lower_binary<Remainder>, "", only},
        {"abs", lower_abs, "", only},
        {"neg", lower_neg, "", only},
        {"min", lower_binary<Minimum>, "relu s16x2 u16x2", only},
        {"max", lower_binary<Maximum>, "relu s16x2 u16x2", only},
        {"dp4a", lower_dot_product, "", only},
        {"dp2a", lower_dot_product, "lo hi", only},
    };
}

} // namespace warpglass::sim

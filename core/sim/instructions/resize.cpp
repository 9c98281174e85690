#include "core/sim/instructions/resize.h"

#include "core/sim/instructions/lanewise.h"

namespace warpglass::sim {
namespace {

template <typename Small> u32 extended_from(u32 a) {
    return static_cast<u32>(s32{static_cast<Small>(a)});
}

template <typename To, typename From> To resized(From a) {
    return static_cast<To>(a);
}

template <typename T> T selected(T if_true, T if_false, bool condition) {
    return condition ? if_true : if_false;
}

u64 merged_bits(u64 into, u64 piece, u64 mask, u64 up, u64 down) {
    return into | (piece & mask) << (up % 64) >> (down % 64);
}

u32 bits_from(u64 whole, u64 first) {
    return static_cast<u32>(whole >> (first % 64));
}

u32 packed_halves(u32 low, u32 high) {
    return (low & 0xffffU) | high << 16U;
}

const Op* invert_predicate(const Op* op, Warp& warp) {
    warp.set_predicate(op->slots[0], ~warp.predicate(op->slots[1]));
    return op + 1;
}

} // namespace

Value extend(Builder& code, Value value, ptx::Type type) {
    if (type == ptx::Type::pred || ptx::size_of(type) >= 4) {
        return value;
    }
    if (ptx::size_of(type) == 1) {
        return ptx::is_signed(type) ? compute<extended_from<std::int8_t>>(code, value)
                                    : compute<extended_from<std::uint8_t>>(code, value);
    }
    return ptx::is_signed(type) ? compute<extended_from<std::int16_t>>(code, value)
                                : compute<extended_from<std::uint16_t>>(code, value);
}

Value resize(Builder& code, Value value, ptx::Type type, Width width) {
    if (value.width == width) {
        return value;
    }
    if (width == Width::predicate) {
        throw NotSupported{};
    }
    if (width == Width::narrow) {
        return compute<resized<u32, u64>>(code, value);
    }
    return ptx::is_signed(type) ? compute<resized<s64, s32>>(code, value)
                                : compute<resized<u64, u32>>(code, value);
}

Value invert(Builder& code, Value predicate) {
    const std::array widths{Width::predicate};
    return code.emit_pure(invert_predicate, Width::predicate, widths, {predicate});
}

Value select(Builder& code, Value condition, Value if_true, Value if_false) {
    return compute_by_width<selected<u32>, selected<u64>>(code, if_true, if_false, condition);
}

Value merge_bytes(Builder& code, Value into, Value piece, unsigned bytes, int shift) {
    const Value widened = resize(code, piece, ptx::Type::u32, Width::wide);
    return compute<merged_bits>(code, into, widened, code.wide(~u64{0} >> (64 - 8 * bytes)),
                                code.wide(8 * std::max(shift, 0)),
                                code.wide(8 * std::max(-shift, 0)));
}

Value extract_part(Builder& code, Value whole, unsigned part_bytes, unsigned index) {
    if (index == 0) {
        return resize(code, whole, ptx::Type::u32, Width::narrow);
    }
    return compute<bits_from>(code, resize(code, whole, ptx::Type::u32, Width::wide),
                              code.wide(8 * part_bytes * index));
}

Value pack_halves(Builder& code, Value low, Value high) {
    return compute<packed_halves>(code, low, high);
}

} // namespace warpglass::sim

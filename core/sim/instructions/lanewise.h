// From a plain function of one lane's values to a node for a whole warp:
//
//     u32 add(u32 a, u32 b) { return a + b; }
//     Value sum = compute<add>(code, x, y);
//
// The function's signature gives the widths; `bool` stands for a predicate.
#pragma once

#include "core/sim/decode/builder.h"
#include "core/sim/machine/warp.h"

#include <utility>

namespace warpglass::sim {

using u32 = std::uint32_t;
using s32 = std::int32_t;
using u64 = std::uint64_t;
using s64 = std::int64_t;

template <typename T>
inline constexpr Width width_holding = std::is_same_v<T, bool> ? Width::predicate
                                       : sizeof(T) == 8        ? Width::wide
                                                               : Width::narrow;

// `Word` is as wide as the result, so that a predicate expands to lanes of that size.
template <typename T, typename Word> class InputRow {
public:
    InputRow(const Warp& warp, Slot slot) : values_(warp.row<T>(slot)) {}
    T operator[](unsigned lane) const { return values_[lane]; }

private:
    const T* values_;
};

template <typename Word> class InputRow<bool, Word> {
public:
    InputRow(const Warp& warp, Slot slot) : lanes_(warp.predicate(slot)) {}
    bool operator[](unsigned lane) const { return (lanes_ & lane_bits<Word>[lane]) != 0; }

private:
    Word lanes_;
};

template <auto Function, typename = decltype(Function)> struct Lanewise;

template <auto Function, typename Result, typename... Arguments>
struct Lanewise<Function, Result (*)(Arguments...)> {
    static const Op* on_all_lanes(const Op* op, Warp& warp) {
        with_rows<true>(op, warp, std::index_sequence_for<Arguments...>());
        return op + 1;
    }
    static const Op* on_active_lanes(const Op* op, Warp& warp) {
        with_rows<false>(op, warp, std::index_sequence_for<Arguments...>());
        return op + 1;
    }

    static Value emit(Builder& code, Handler run, std::initializer_list<Value> inputs) {
        const std::array<Width, sizeof...(Arguments)> widths{width_holding<Arguments>...};
        return code.emit_pure(run, width_holding<Result>, widths, inputs);
    }

private:
    template <bool All, std::size_t... Index>
    static void with_rows(const Op* op, Warp& warp, std::index_sequence<Index...> /*each*/) {
        apply<All>(op->slots[0], warp,
                   InputRow<Arguments, Bits<sizeof(Result)>>(warp, op->slots[Index + 1])...);
    }

    template <bool All, typename... Rows> static void apply(Slot to, Warp& warp, Rows... rows) {
        if constexpr (std::is_same_v<Result, bool>) {
            using Word = Bits<std::max({sizeof(Arguments)...})>;
            Word lanes = 0;
            WARPGLASS_VECTOR_LOOP
            for (unsigned lane = 0; lane < warp_size; ++lane) {
                lanes |= lane_bits<Word>[lane] & (Function(rows[lane]...) ? ~Word{0} : Word{0});
            }
            warp.set_predicate(to, static_cast<LaneMask>(lanes));
        } else if constexpr (All) {
            warp.set_row(warp.row<Result>(to),
                         [=](unsigned lane) { return Function(rows[lane]...); });
        } else {
            auto* results = warp.row<Result>(to);
            for_each_lane(warp.active(),
                          [=](unsigned lane) { results[lane] = Function(rows[lane]...); });
        }
    }
};

// `Function` also gets what idle lanes hold, so it must be harmless on any values.
template <auto Function> [[nodiscard]] Handler lanewise() {
    return vectorised<Lanewise<Function>::on_all_lanes>();
}

template <auto Function, typename... Values> Value compute(Builder& code, Values... inputs) {
    return Lanewise<Function>::emit(code, lanewise<Function>(), {inputs...});
}

// For functions that do not fit vector lanes: only the active lanes pay.
template <auto Function, typename... Values> Value compute_each(Builder& code, Values... inputs) {
    return Lanewise<Function>::emit(code, Lanewise<Function>::on_active_lanes, {inputs...});
}

// The first function for narrow values, or the second for wide ones.
template <auto Narrow, auto Wide, typename... Values>
Value compute_by_width(Builder& code, Value first, Values... rest) {
    return first.width == Width::wide ? compute<Wide>(code, first, rest...)
                                      : compute<Narrow>(code, first, rest...);
}

// `Family<T>::of`, for the integer T that is as wide as the first value.
template <template <typename> class Family, typename... Values>
Value compute_integer(Builder& code, bool is_signed, Values... inputs) {
    return is_signed ? compute_by_width<Family<s32>::of, Family<s64>::of>(code, inputs...)
                     : compute_by_width<Family<u32>::of, Family<u64>::of>(code, inputs...);
}

} // namespace warpglass::sim

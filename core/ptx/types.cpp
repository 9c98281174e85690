#include "core/ptx/types.h"

#include <array>

namespace warpglass::ptx {
namespace {

struct TypeFacts {
    std::string_view name;
    unsigned size;
};

// In the order of Type.
constexpr std::array<TypeFacts, 22> type_facts{{
    {"", 0},       {"pred", 1}, {"b8", 1},  {"b16", 2},    {"b32", 4},   {"b64", 8},
    {"b128", 16},  {"u8", 1},   {"u16", 2}, {"u32", 4},    {"u64", 8},   {"s8", 1},
    {"s16", 2},    {"s32", 4},  {"s64", 8}, {"f16", 2},    {"f16x2", 4}, {"bf16", 2},
    {"bf16x2", 4}, {"f32", 4},  {"f64", 8}, {"texref", 8},
}};

} // namespace

Type type_named(std::string_view name) {
    for (std::size_t i = 1; i < type_facts.size(); ++i) {
        if (type_facts[i].name == name) {
            return static_cast<Type>(i);
        }
    }
    return name == "surfref" || name == "samplerref" ? Type::opaque : Type::none;
}

std::optional<StateSpace> space_named(std::string_view name) {
    constexpr std::array<std::string_view, 6> names{"reg",    "param",  "local",
                                                    "shared", "global", "const"};
    name = name.substr(0, name.find(':'));
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (names[i] == name) {
            return static_cast<StateSpace>(i);
        }
    }
    return std::nullopt;
}

std::string_view name_of(Type type) {
    return type_facts[static_cast<std::size_t>(type)].name;
}

unsigned size_of(Type type) {
    return type_facts[static_cast<std::size_t>(type)].size;
}

} // namespace warpglass::ptx

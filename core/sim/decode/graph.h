// A routine between PTX and the interpreter's flat code: basic blocks of operations whose registers
// are still unlimited in number. A register's slot is 4 times its index in Graph::widths.
#pragma once

#include "core/sim/machine/program.h"

#include <span>

namespace warpglass::sim {

using BlockId = std::uint32_t;

// What the passes may know of an operation.
enum class Role : std::uint8_t {
    pure,
    move,
    multiply, // these four are floating-point operations that may be fused
    add,
    subtract,
    negate,
    effect, // this and all that follow stay, even if nothing uses their results
    load,
    call,
};

struct Node {
    Op op;
    std::uint8_t inputs = 0;
    Role role = Role::pure;
    // What a sum becomes when it is fused. Null for singles and doubles, which go by their width.
    Handler (*fused)(bool negate_product, bool negate_addend) = nullptr;

    [[nodiscard]] std::span<Slot> written() { return {op.slots.data(), op.outputs}; }
    [[nodiscard]] std::span<Slot> read() { return {op.slots.data() + op.outputs, inputs}; }
    [[nodiscard]] std::span<const Slot> written() const { return {op.slots.data(), op.outputs}; }
    [[nodiscard]] std::span<const Slot> read() const {
        return {op.slots.data() + op.outputs, inputs};
    }
};

// With two successors, the last node is the branch, and lanes that take it go to the first.
struct BasicBlock {
    std::vector<Node> nodes;
    std::vector<BlockId> successors;
    events::Site jump_site;
    std::uint32_t rank = 0; // its place in the text
};

struct Graph {
    std::vector<BasicBlock> blocks; // the entry first
    std::vector<Width> widths;
};

[[nodiscard]] constexpr bool is_register(Slot slot) {
    return bank_of(slot) == Bank::registers;
}
[[nodiscard]] constexpr std::uint32_t register_index(Slot slot) {
    return slot / 4;
}
[[nodiscard]] constexpr Slot register_slot(std::size_t index) {
    return make_slot(Bank::registers, index * 4);
}

} // namespace warpglass::sim

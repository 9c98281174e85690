// Makes a Graph, node by node.
#pragma once

#include "core/sim/decode/graph.h"

#include <initializer_list>
#include <tuple>

namespace warpglass::sim {

// Thrown while an instruction is decoded. It becomes an operation that stops whoever reaches it.
struct NotSupported {
    std::string feature; // empty for the instruction itself
};

// The rows of a program's grid bank.
class GridBank {
public:
    explicit GridBank(Program& program) : program_(program) {}

    [[nodiscard]] Value constant(std::uint64_t bits, Width width);
    [[nodiscard]] Value per_lane(const Row& row);
    [[nodiscard]] Value input(GridInput::Source source, std::size_t offset, unsigned bytes);
    // The result of `op`, all of whose inputs are in this bank.
    [[nodiscard]] Value computed(Op op, Width width);

private:
    Value add_row(Width width);

    Program& program_;
    std::map<std::pair<std::uint64_t, Width>, Value> constants_;
    std::map<std::tuple<GridInput::Source, std::size_t, unsigned>, Value> inputs_;
};

class Builder {
public:
    explicit Builder(GridBank& bank);

    [[nodiscard]] Graph& graph() { return graph_; }
    [[nodiscard]] GridBank& bank() { return bank_; }
    [[nodiscard]] std::size_t node_count() const { return node_count_; }

    [[nodiscard]] Value new_register(Width width);
    [[nodiscard]] Value narrow(std::uint32_t bits) { return bank_.constant(bits, Width::narrow); }
    [[nodiscard]] Value wide(std::uint64_t bits) { return bank_.constant(bits, Width::wide); }
    [[nodiscard]] Value zero(Width width) { return bank_.constant(0, width); }

    // The reference is good until the next node.
    Node& emit(Handler run, Role role, std::span<const Value> outputs,
               std::span<const Value> inputs);
    Node& emit(Handler run, Role role, std::initializer_list<Value> outputs,
               std::initializer_list<Value> inputs) {
        return emit(run, role, std::span(outputs), std::span(inputs));
    }
    // Into a new register. Throws NotSupported unless the inputs have these widths.
    Value emit_pure(Handler run, Width result, std::span<const Width> widths,
                    std::initializer_list<Value> inputs);
    [[nodiscard]] Node& last_node() { return graph_.blocks[current_].nodes.back(); }
    void move(Value to, Value from);

    [[nodiscard]] BlockId new_block();
    // The block that was open falls through into it.
    void enter(BlockId block);
    // After these three, nodes go to a new block that nothing leads to, until the next `enter`.
    void jump(BlockId target);
    void branch(Value condition, std::uint32_t mode, BlockId taken, BlockId otherwise);
    void end_block();

    // Given to every node.
    events::Site site;
    std::uint32_t frame = 0;

private:
    GridBank& bank_;
    Graph graph_;
    BlockId current_ = 0;
    std::uint32_t next_rank_ = 1;
    std::size_t node_count_ = 0;
};

} // namespace warpglass::sim

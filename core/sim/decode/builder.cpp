#include "core/sim/decode/builder.h"

#include "core/sim/instructions/handlers.h"

#include <algorithm>

namespace warpglass::sim {

Value GridBank::add_row(Width width) {
    const std::size_t first = program_.grid_bank.size();
    program_.grid_bank.resize(first + (width == Width::wide ? 2 : 1));
    return {make_slot(Bank::grid, first * sizeof(Row)), width};
}

Value GridBank::constant(std::uint64_t bits, Width width) {
    if (width == Width::predicate) {
        bits = bits != 0 ? all_lanes : 0;
    }
    const auto [entry, is_new] = constants_.try_emplace({bits, width});
    if (is_new) {
        entry->second = add_row(width);
        Row* row = &program_.grid_bank[entry->second.slot / sizeof(Row)];
        if (width == Width::wide) {
            std::fill_n(reinterpret_cast<std::uint64_t*>(row), warp_size, bits);
        } else {
            row->lanes.fill(static_cast<std::uint32_t>(bits));
        }
    }
    return entry->second;
}

Value GridBank::per_lane(const Row& row) {
    const Value value = add_row(Width::narrow);
    program_.grid_bank.back() = row;
    return value;
}

Value GridBank::input(GridInput::Source source, std::size_t offset, unsigned bytes) {
    const auto [entry, is_new] = inputs_.try_emplace({source, offset, bytes});
    if (is_new) {
        entry->second = add_row(bytes == 8 ? Width::wide : Width::narrow);
        program_.grid_inputs.push_back(
            {source, static_cast<std::uint32_t>(offset), bytes, entry->second});
    }
    return entry->second;
}

Value GridBank::computed(Op op, Width width) {
    const Value value = add_row(width);
    op.slots[0] = value.slot;
    program_.prologue.push_back(op);
    return value;
}

Builder::Builder(GridBank& bank) : bank_(bank) {
    graph_.blocks.emplace_back();
}

Value Builder::new_register(Width width) {
    graph_.widths.push_back(width);
    return {register_slot(graph_.widths.size() - 1), width};
}

Node& Builder::emit(Handler run, Role role, std::span<const Value> outputs,
                    std::span<const Value> inputs) {
    Node node{.op = {.run = run, .frame = frame, .site = site}, .role = role};
    if (outputs.size() + inputs.size() > node.op.slots.size()) {
        throw NotSupported{};
    }
    node.op.outputs = static_cast<std::uint8_t>(outputs.size());
    node.inputs = static_cast<std::uint8_t>(inputs.size());
    const auto slot_of = [](Value value) { return value.slot; };
    std::transform(outputs.begin(), outputs.end(), node.written().begin(), slot_of);
    std::transform(inputs.begin(), inputs.end(), node.read().begin(), slot_of);
    ++node_count_;
    return graph_.blocks[current_].nodes.emplace_back(node);
}

Value Builder::emit_pure(Handler run, Width result, std::span<const Width> widths,
                         std::initializer_list<Value> inputs) {
    if (!std::equal(widths.begin(), widths.end(), inputs.begin(), inputs.end(),
                    [](Width width, Value input) { return width == input.width; })) {
        throw NotSupported{};
    }
    const Value output = new_register(result);
    emit(run, Role::pure, {output}, inputs);
    return output;
}

void Builder::move(Value to, Value from) {
    if (to.width != from.width) {
        throw NotSupported{};
    }
    emit(move_handler(to.width), Role::move, {to}, {from});
}

BlockId Builder::new_block() {
    graph_.blocks.emplace_back();
    return static_cast<BlockId>(graph_.blocks.size() - 1);
}

void Builder::enter(BlockId block) {
    graph_.blocks[current_].successors = {block};
    graph_.blocks[current_].jump_site = site;
    graph_.blocks[block].rank = next_rank_++;
    current_ = block;
}

void Builder::jump(BlockId target) {
    graph_.blocks[current_].successors = {target};
    end_block();
}

void Builder::branch(Value condition, std::uint32_t mode, BlockId taken, BlockId otherwise) {
    emit(nullptr, Role::effect, {}, {condition}).op.mode = mode;
    graph_.blocks[current_].successors = {taken, otherwise};
    end_block();
}

void Builder::end_block() {
    graph_.blocks[current_].jump_site = site;
    current_ = new_block();
    graph_.blocks[current_].rank = next_rank_++;
}

} // namespace warpglass::sim

// The lives of registers, and the rows that they get. Unoptimised PTX names thousands of registers
// of which a few dozen are live at a time; sharing rows keeps a whole block in the processor's
// cache.
#include "core/sim/decode/passes.h"
#include "core/sim/instructions/handlers.h"

#include <algorithm>
#include <queue>
#include <utility>

namespace warpglass::sim {
namespace {

// Nodes are numbered through all blocks, with a spare number at each end of a block.
struct Life {
    std::uint32_t first = 0xffffffffU;
    std::uint32_t last = 0;

    void extend_to(std::uint32_t position) {
        first = std::min(first, position);
        last = std::max(last, position);
    }
    [[nodiscard]] bool exists() const { return first <= last; }
};

class LifeFinder {
public:
    explicit LifeFinder(const Graph& graph)
        : lives_(graph.widths.size()), predecessors_(graph.blocks.size()) {
        std::vector<BlockId> written_in(lives_.size(), nobody);
        std::uint32_t position = 0;
        for (BlockId id = 0; id < graph.blocks.size(); ++id) {
            starts_.push_back(position++);
            for (const Node& node : graph.blocks[id].nodes) {
                note_node(node, id, position++, written_in);
            }
            ++position;
            for (const BlockId target : graph.blocks[id].successors) {
                predecessors_[target].push_back(id);
            }
        }
        starts_.push_back(position);
    }

    std::vector<Life> find() {
        std::sort(writes_.begin(), writes_.end());
        std::sort(exposed_reads_.begin(), exposed_reads_.end());
        std::vector<std::uint32_t> writer(predecessors_.size(), nobody);
        std::vector<std::uint32_t> live_in(predecessors_.size(), nobody);
        auto write = writes_.begin();
        for (const auto& [index, block] : exposed_reads_) {
            for (; write != writes_.end() && write->first <= index; ++write) {
                writer[write->second] = write->first;
            }
            trace_back(index, block, writer, live_in);
        }
        return std::move(lives_);
    }

private:
    static constexpr std::uint32_t nobody = 0xffffffffU;

    void note_node(const Node& node, BlockId id, std::uint32_t position,
                   std::vector<BlockId>& written_in) {
        for (const Slot slot : node.read()) {
            if (is_register(slot)) {
                lives_[register_index(slot)].extend_to(position);
                if (written_in[register_index(slot)] != id) {
                    exposed_reads_.emplace_back(register_index(slot), id);
                }
            }
        }
        for (const Slot slot : node.written()) {
            lives_[register_index(slot)].extend_to(position);
            if (std::exchange(written_in[register_index(slot)], id) != id) {
                writes_.emplace_back(register_index(slot), id);
            }
        }
    }

    // From a block that reads the register before it writes it, back to those that write it.
    void trace_back(std::uint32_t index, BlockId reader, const std::vector<std::uint32_t>& writer,
                    std::vector<std::uint32_t>& live_in) {
        for (work_ = {reader}; !work_.empty();) {
            const BlockId id = work_.back();
            work_.pop_back();
            if (std::exchange(live_in[id], index) == index) {
                continue;
            }
            lives_[index].extend_to(starts_[id]);
            for (const BlockId before : predecessors_[id]) {
                lives_[index].extend_to(starts_[before + 1] - 1);
                if (writer[before] != index) {
                    work_.push_back(before);
                }
            }
        }
    }

    std::vector<Life> lives_;
    std::vector<std::vector<BlockId>> predecessors_;
    std::vector<std::uint32_t> starts_;
    std::vector<std::pair<std::uint32_t, BlockId>> writes_;
    std::vector<std::pair<std::uint32_t, BlockId>> exposed_reads_;
    std::vector<BlockId> work_;
};

// All routines use the same rows, while some lanes are in one and some in another. So a row must
// have one width in all of them: they come in groups of five wide, five narrow and one of
// predicates.
class RowAllocator {
public:
    Slot take(Width width) {
        Kind& kind = kinds_[static_cast<std::size_t>(width)];
        if (kind.free.empty()) {
            const std::uint32_t group = kind.made / kind.in_a_group;
            const std::size_t row = group * rows_in_a_group + kind.first_row;
            const std::size_t offset =
                row * sizeof(Row) + kind.made++ % kind.in_a_group * kind.bytes;
            rows_ = std::max(rows_, (group + 1) * rows_in_a_group);
            return make_slot(Bank::registers, offset);
        }
        const Slot slot = kind.free.back();
        kind.free.pop_back();
        return slot;
    }
    void give_back(Value value) {
        kinds_[static_cast<std::size_t>(value.width)].free.push_back(value.slot);
    }
    [[nodiscard]] std::uint32_t rows() const { return rows_; }

private:
    static constexpr std::uint32_t rows_in_a_group = 16;

    struct Kind {
        std::uint32_t first_row = 0;
        std::uint32_t in_a_group = 0;
        std::size_t bytes = 0;
        std::uint32_t made = 0;
        std::vector<Slot> free;
    };
    // By Width.
    std::array<Kind, 3> kinds_{
        {{0, warp_size, sizeof(LaneMask)}, {1, 5, sizeof(Row)}, {6, 5, 2 * sizeof(Row)}}};
    std::uint32_t rows_ = 0;
};

std::vector<Slot> assign_rows(const Graph& graph, const std::vector<Life>& lives,
                              Program& program) {
    using Event = std::pair<std::uint32_t, std::uint32_t>; // a position and a register
    std::vector<Event> births;
    for (std::uint32_t index = 0; index < lives.size(); ++index) {
        if (lives[index].exists()) {
            births.emplace_back(lives[index].first, index);
        }
    }
    std::sort(births.begin(), births.end());
    std::priority_queue<Event, std::vector<Event>, std::greater<>> deaths;
    std::vector<Slot> slots(lives.size());
    RowAllocator rows;
    for (const auto& [position, index] : births) {
        for (; !deaths.empty() && deaths.top().first < position; deaths.pop()) {
            rows.give_back({slots[deaths.top().second], graph.widths[deaths.top().second]});
        }
        slots[index] = rows.take(graph.widths[index]);
        deaths.emplace(lives[index].last, index);
    }
    program.register_rows = std::max(program.register_rows, rows.rows());
    return slots;
}

} // namespace

void define_all_registers(Graph& graph, GridBank& bank) {
    const std::vector<Life> lives = LifeFinder(graph).find();
    std::vector<Node> moves;
    for (std::size_t index = 0; index < lives.size(); ++index) {
        if (lives[index].first == 0) {
            const Width width = graph.widths[index];
            const Op op{.run = move_handler(width),
                        .slots = {register_slot(index), bank.constant(0, width).slot},
                        .outputs = 1};
            moves.push_back({op, 1, Role::move});
        }
    }
    std::vector<Node>& entry = graph.blocks.front().nodes;
    entry.insert(entry.begin(), moves.begin(), moves.end());
}

void allocate_registers(Graph& graph, Program& program) {
    const std::vector<Life> lives = LifeFinder(graph).find();
    const std::vector<Slot> slots = assign_rows(graph, lives, program);
    std::uint32_t position = 0;
    for (BasicBlock& block : graph.blocks) {
        for (Node& node : block.nodes) {
            ++position;
            for (Slot& slot : std::span(node.op.slots.data(), node.op.outputs + node.inputs)) {
                slot = is_register(slot) ? slots[register_index(slot)] : slot;
            }
            if (node.role != Role::call) {
                continue;
            }
            node.op.mode = static_cast<std::uint32_t>(program.saved_registers.size());
            std::vector<Value>& saved = program.saved_registers.emplace_back();
            for (std::size_t index = 0; index < lives.size(); ++index) {
                if (lives[index].first < position && position < lives[index].last) {
                    saved.push_back({slots[index], graph.widths[index]});
                }
            }
        }
        position += 2;
    }
}

} // namespace warpglass::sim

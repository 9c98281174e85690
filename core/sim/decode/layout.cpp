// A warp always runs the path that is furthest behind, so the order of blocks decides where lanes
// meet again. They do so as early as can be if
//
//  - every edge leads forward, except those that close a loop;
//  - a loop's blocks lie together, so that lanes which leave it wait until it is over;
//  - a loop is closed in one place, at its end, so that a `continue` does not run ahead.
//
// nvcc's own order gives none of these. Within them, the order of the text is kept.
#include "core/sim/decode/passes.h"

#include <algorithm>

namespace warpglass::sim {
namespace {

constexpr BlockId no_block = 0xffffffffU;

// Edges go past blocks that only jump on.
void skip_empty_blocks(Graph& graph) {
    constexpr int most_hops = 16; // empty blocks may form a loop
    for (BasicBlock& block : graph.blocks) {
        for (BlockId& target : block.successors) {
            for (int hop = 0; hop < most_hops && graph.blocks[target].nodes.empty() &&
                              graph.blocks[target].successors.size() == 1;
                 ++hop) {
                target = graph.blocks[target].successors.front();
            }
        }
    }
}

std::vector<BlockId> reverse_postorder(const Graph& graph) {
    std::vector<BlockId> order;
    std::vector<bool> seen(graph.blocks.size());
    std::vector<BlockId> stack{0};
    seen[0] = true;
    while (!stack.empty()) {
        BlockId next = no_block;
        for (const BlockId target : graph.blocks[stack.back()].successors) {
            if (!seen[target] &&
                (next == no_block || graph.blocks[target].rank > graph.blocks[next].rank)) {
                next = target;
            }
        }
        if (next == no_block) {
            order.push_back(stack.back());
            stack.pop_back();
        } else {
            seen[next] = true;
            stack.push_back(next);
        }
    }
    std::reverse(order.begin(), order.end());
    return order;
}

void reorder(Graph& graph, const std::vector<BlockId>& order) {
    std::vector<BlockId> new_id(graph.blocks.size());
    std::vector<BasicBlock> blocks;
    blocks.reserve(order.size());
    for (const BlockId id : order) {
        new_id[id] = static_cast<BlockId>(blocks.size());
        blocks.push_back(std::move(graph.blocks[id]));
    }
    for (BasicBlock& block : blocks) {
        for (BlockId& target : block.successors) {
            target = new_id[target];
        }
    }
    graph.blocks = std::move(blocks);
}

// The blocks must be in reverse postorder.
class LoopNest {
public:
    explicit LoopNest(Graph& graph)
        : graph_(graph), count_(static_cast<BlockId>(graph.blocks.size())), predecessors_(count_),
          header_of_(count_, no_block), latch_of_(count_, no_block) {
        for (BlockId id = 0; id < count_; ++id) {
            for (const BlockId target : graph.blocks[id].successors) {
                predecessors_[target].push_back(id);
            }
        }
        for (BlockId header = count_; header-- > 0;) {
            find_loop(header);
        }
    }

    [[nodiscard]] std::vector<BlockId> order() const {
        std::vector<std::vector<BlockId>> members(count_);
        std::vector<BlockId> stack;
        for (BlockId id = count_; id-- > 0;) {
            (header_of_[id] == no_block ? stack : members[header_of_[id]]).push_back(id);
        }
        std::vector<BlockId> order;
        while (!stack.empty()) {
            const BlockId id = stack.back();
            stack.pop_back();
            order.push_back(id);
            if (id < count_) {
                if (latch_of_[id] != no_block) {
                    stack.push_back(latch_of_[id]);
                }
                stack.insert(stack.end(), members[id].begin(), members[id].end());
            }
        }
        return order;
    }

private:
    // Inner loops have been found already, and count as their header.
    void find_loop(BlockId header) {
        std::vector<BlockId> latches;
        std::copy_if(predecessors_[header].begin(), predecessors_[header].end(),
                     std::back_inserter(latches), [&](BlockId id) { return id >= header; });
        for (std::vector<BlockId> work = latches; !work.empty();) {
            BlockId id = work.back();
            work.pop_back();
            while (header_of_[id] != no_block && id != header) {
                id = header_of_[id];
            }
            if (id > header) {
                header_of_[id] = header;
                work.insert(work.end(), predecessors_[id].begin(), predecessors_[id].end());
            }
        }
        const bool closed_at_its_end =
            latches.size() == 1 &&
            (latches[0] == header || (header_of_[latches[0]] == header && !is_header(latches[0])));
        if (!latches.empty() && !closed_at_its_end) {
            add_latch(header, latches);
        }
    }

    [[nodiscard]] bool is_header(BlockId id) const {
        return std::any_of(predecessors_[id].begin(), predecessors_[id].end(),
                           [&](BlockId from) { return from >= id; });
    }

    void add_latch(BlockId header, const std::vector<BlockId>& latches) {
        latch_of_[header] = static_cast<BlockId>(graph_.blocks.size());
        for (const BlockId id : latches) {
            std::vector<BlockId>& targets = graph_.blocks[id].successors;
            std::replace(targets.begin(), targets.end(), header, latch_of_[header]);
        }
        const events::Site site = graph_.blocks[latches.back()].jump_site;
        graph_.blocks.push_back({.successors = {header}, .jump_site = site});
    }

    Graph& graph_;
    BlockId count_; // without the latches that are added
    std::vector<std::vector<BlockId>> predecessors_;
    std::vector<BlockId> header_of_; // of the innermost loop around a block, but for its own
    std::vector<BlockId> latch_of_;
};

} // namespace

void lay_out_blocks(Graph& graph) {
    skip_empty_blocks(graph);
    reorder(graph, reverse_postorder(graph));
    reorder(graph, LoopNest(graph).order());
}

} // namespace warpglass::sim

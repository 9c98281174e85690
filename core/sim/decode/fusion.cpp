// ptxas turns a `mul` and an `add` or `sub` that name no rounding into one fused multiply-add,
// which rounds once. Results differ in the last bit unless the simulator does so in the same
// places: where the product, perhaps negated, goes into nothing but sums in its own basic block.
#include "core/sim/decode/passes.h"
#include "core/sim/instructions/handlers.h"

#include <algorithm>

namespace warpglass::sim {
namespace {

bool is_sum(const Node& node) {
    return node.role == Role::add || node.role == Role::subtract;
}

class Fuser {
public:
    explicit Fuser(Graph& graph)
        : graph_(graph), writes_(graph.widths.size()), reads_(graph.widths.size()) {
        for (const BasicBlock& block : graph.blocks) {
            for (const Node& node : block.nodes) {
                for (const Slot slot : node.written()) {
                    ++writes_[register_index(slot)];
                }
                for (const Slot slot : node.read()) {
                    if (is_register(slot)) {
                        ++reads_[register_index(slot)];
                    }
                }
            }
        }
    }

    void fuse(BasicBlock& block) {
        products_.clear();
        find_products(block);
        std::vector<Node> nodes;
        for (Node node : block.nodes) {
            if (node.role == Role::multiply) {
                keep_factors(node, nodes);
            } else if (is_sum(node) && !fuse_operand(node, 0)) {
                fuse_operand(node, 1);
            }
            nodes.push_back(node);
        }
        block.nodes = std::move(nodes);
    }

private:
    struct Product {
        Slot product = 0; // the multiplication's own result
        bool negated = false;
        std::uint32_t mode = 0;
        int other_reads = 0; // of the product, by what cannot be fused
        std::array<Slot, 2> factors{};
    };

    Product* product_in(Slot slot) {
        const auto found = products_.find(slot);
        return found != products_.end() ? &found->second : nullptr;
    }

    void find_products(const BasicBlock& block) {
        for (const Node& node : block.nodes) {
            const Slot result = node.op.slots[0];
            const bool written_once = node.op.outputs == 1 && writes_[register_index(result)] == 1;
            if (node.role == Role::multiply && written_once) {
                products_[result] = {result, false, node.op.mode, reads_[register_index(result)]};
            } else if (const Product* input = product_in(node.op.slots[1]);
                       node.role == Role::negate && written_once && input != nullptr) {
                products_[input->product].other_reads += reads_[register_index(result)] - 1;
                products_[result] = {input->product, !input->negated};
            } else if (is_sum(node) && node.op.slots[1] != node.op.slots[2]) {
                for (const Slot slot : node.read()) {
                    if (const Product* term = product_in(slot)) {
                        Product& product = products_[term->product];
                        product.other_reads -= product.mode == node.op.mode ? 1 : 0;
                    }
                }
            }
        }
    }

    // A factor that is written again before the sum must be copied.
    void keep_factors(const Node& multiply, std::vector<Node>& nodes) {
        Product* product = product_in(multiply.op.slots[0]);
        for (unsigned i = 0; product != nullptr && i < 2; ++i) {
            const Slot factor = product->factors[i] = multiply.op.input(i);
            if (is_register(factor) && writes_[register_index(factor)] != 1) {
                const Width width = graph_.widths[register_index(factor)];
                product->factors[i] = register_slot(graph_.widths.size());
                graph_.widths.push_back(width);
                const Op copy{.run = move_handler(width),
                              .slots = {product->factors[i], factor},
                              .outputs = 1};
                nodes.push_back({copy, 1, Role::move});
            }
        }
    }

    bool fuse_operand(Node& sum, unsigned which) {
        const Product* term = product_in(sum.op.input(which));
        if (term == nullptr || products_[term->product].other_reads != 0) {
            return false;
        }
        const Product& product = products_[term->product];
        const bool subtracts = sum.role == Role::subtract;
        const bool negate_product = term->negated != (subtracts && which == 1);
        const bool negate_addend = subtracts && which == 0;
        const Width width = graph_.widths[register_index(sum.op.slots[0])];
        const Handler fused = sum.fused != nullptr
                                  ? sum.fused(negate_product, negate_addend)
                                  : fused_handler(width, negate_product, negate_addend);
        (sum.op.inner != nullptr ? sum.op.inner : sum.op.run) = fused;
        sum.op.slots = {sum.op.slots[0], product.factors[0], product.factors[1],
                        sum.op.input(1 - which)};
        sum.inputs = 3;
        sum.role = Role::pure;
        return true;
    }

    Graph& graph_;
    std::vector<int> writes_;
    std::vector<int> reads_;
    std::map<Slot, Product> products_; // and their negations, in the block at hand
};

} // namespace

void fuse_multiply_add(Graph& graph) {
    Fuser fuser(graph);
    for (BasicBlock& block : graph.blocks) {
        fuser.fuse(block);
    }
}

} // namespace warpglass::sim

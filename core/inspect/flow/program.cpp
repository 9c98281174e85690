#include "core/inspect/flow/program.h"

#include "core/checks/device/code/flow.h"
#include "core/ptx/names.h"
#include "core/ptx/parser.h"
#include "core/ptx/sites.h"

#include <algorithm>

namespace warpglass::inspect::flow {
namespace {

template <typename T>
T looked_up(const std::map<std::string_view, T>& table, std::string_view name, T otherwise) {
    const auto found = table.find(name);
    return found == table.end() ? otherwise : found->second;
}

Action action_of(const ptx::Instruction& instruction, bool has_address) {
    using enum Action;
    static const std::map<std::string_view, Action> actions{
        {"ld", load},      {"ldu", load},  {"st", store},   {"atom", atomic}, {"red", atomic},
        {"shfl", shuffle}, {"vote", vote}, {"match", vote}, {"redux", vote},  {"bra", jump},
        {"brx", jump},     {"call", call}, {"ret", leave},  {"exit", exit},   {"trap", trap}};
    const Action action =
        looked_up(actions, instruction.opcode(), has_address ? transfer : compute);
    const bool lacks_operands = (action >= load && action <= atomic && !has_address) ||
                                (action >= load && action <= vote && action != transfer &&
                                 instruction.operands.size() < (action == shuffle ? 4U : 2U));
    return lacks_operands ? compute : action;
}

Operation operation_of(const ptx::Instruction& instruction) {
    using enum Operation;
    static const std::map<std::string_view, Operation> operations{
        {"mov", move},       {"cvta", move},        {"cvt", convert},   {"selp", select},
        {"setp", compare},   {"add", add},          {"sub", subtract},  {"mul", multiply},
        {"div", divide},     {"mad", multiply_add}, {"rem", remainder}, {"neg", negate},
        {"abs", absolute},   {"min", least},        {"max", greatest},  {"and", bit_and},
        {"or", bit_or},      {"xor", bit_xor},      {"not", bit_not},   {"shl", shift_left},
        {"shr", shift_right}};
    const bool is_plain = !instruction.has("sat") && !instruction.has("relu") &&
                          !instruction.has("ftz") && instruction.type() != ptx::Type::none &&
                          ptx::size_of(instruction.type()) <= sizeof(std::uint64_t);
    return is_plain ? looked_up(operations, instruction.opcode(), unknown) : unknown;
}

std::uint8_t accepted_by(const ptx::Instruction& comparison) {
    static const std::map<std::string_view, int> tests{{"eq", is_equal},
                                                       {"ne", is_less | is_greater},
                                                       {"lt", is_less},
                                                       {"lo", is_less},
                                                       {"le", is_less | is_equal},
                                                       {"ls", is_less | is_equal},
                                                       {"gt", is_greater},
                                                       {"hi", is_greater},
                                                       {"ge", is_greater | is_equal},
                                                       {"hs", is_greater | is_equal},
                                                       {"num", is_less | is_equal | is_greater},
                                                       {"nan", is_unordered}};
    for (const auto& [name, outcomes] : tests) {
        if (comparison.has(name)) {
            return static_cast<std::uint8_t>(outcomes);
        }
        if (comparison.has(std::string(name) + "u")) {
            return static_cast<std::uint8_t>(outcomes | is_unordered);
        }
    }
    return 0;
}

Op decode_op(const ptx::Instruction& instruction, SourceLine line) {
    const auto address =
        std::ranges::find(instruction.operands, ptx::Operand::Kind::address, &ptx::Operand::kind);
    const bool has_address = address != instruction.operands.end();
    Op op{.instruction = &instruction,
          .action = action_of(instruction, has_address),
          .operation = operation_of(instruction),
          .type = instruction.type(),
          .result_type = instruction.type(),
          .has_result = instruction.has_destination(),
          .is_own = instruction.space() == ptx::StateSpace::local ||
                    instruction.space() == ptx::StateSpace::param,
          .address = has_address ? &*address : nullptr,
          .line = line};
    if (op.operation == Operation::convert) {
        op.type = instruction.type(1);
    } else if (op.operation == Operation::compare) {
        op.result_type = ptx::Type::pred;
        op.accepted = accepted_by(instruction);
    } else if (instruction.has("wide")) {
        op.result_type = ptx::Type::b64;
    } else {
        op.takes_high_half = instruction.has("hi");
    }
    return op;
}

std::vector<std::uint32_t> targets_of(const ptx::Function& function, const ptx::Instruction& jump) {
    if (jump.operands.empty() || jump.operands.back().kind != ptx::Operand::Kind::label) {
        return {};
    }
    const ptx::Label& label = function.labels[jump.operands.back().index];
    std::vector<std::uint32_t> targets;
    targets.reserve(label.targets.size());
    for (const std::uint32_t listed : label.targets) {
        targets.push_back(function.labels[listed].instruction);
    }
    return targets.empty() ? std::vector{label.instruction} : targets;
}

using Edges = std::vector<std::vector<std::uint32_t>>;

// The function's end is one more node, the last. A trap leads nowhere.
Edges edges_of(const Routine& routine) {
    const auto end = static_cast<std::uint32_t>(routine.ops.size());
    Edges edges(end + 1);
    for (std::uint32_t index = 0; index < end; ++index) {
        const Action action = routine.ops[index].action;
        edges[index] = checks::device::successors(*routine.function, index);
        if (action == Action::leave || action == Action::exit ||
            (edges[index].empty() && action != Action::trap)) {
            edges[index].push_back(end);
        }
    }
    return edges;
}

// The nodes from which the end can be reached, in the postorder of a search backwards from it.
std::vector<std::uint32_t> backward_postorder(const Edges& edges) {
    Edges sources(edges.size());
    for (std::uint32_t from = 0; from < edges.size(); ++from) {
        for (const std::uint32_t to : edges[from]) {
            sources[to].push_back(from);
        }
    }
    std::vector<std::uint32_t> order;
    std::vector<bool> seen(edges.size());
    for (std::vector path{static_cast<std::uint32_t>(edges.size() - 1)}; !path.empty();) {
        std::vector<std::uint32_t>& left = sources[path.back()];
        if (left.empty()) {
            order.push_back(path.back());
            path.pop_back();
            continue;
        }
        const std::uint32_t next = left.back();
        left.pop_back();
        if (!seen[next]) {
            seen[next] = true;
            path.push_back(next);
        }
    }
    return order;
}

// Immediate post-dominators, by the iteration of Cooper, Harvey and Kennedy.
void find_joins(Routine& routine) {
    const Edges edges = edges_of(routine);
    const std::vector<std::uint32_t> order = backward_postorder(edges);
    std::vector<std::size_t> rank(edges.size());
    for (std::size_t at = 0; at < order.size(); ++at) {
        rank[order[at]] = at;
    }
    std::vector<std::uint32_t> joins(edges.size(), ptx::no_index);
    joins.back() = order.back();
    const auto common = [&](std::uint32_t first, std::uint32_t second) {
        while (first != second) {
            std::uint32_t& lower = rank[first] < rank[second] ? first : second;
            lower = joins[lower];
        }
        return first;
    };
    for (bool changed = true; changed;) {
        changed = false;
        for (auto node = order.rbegin() + 1; node != order.rend(); ++node) {
            std::uint32_t join = ptx::no_index;
            for (const std::uint32_t next : edges[*node]) {
                if (joins[next] != ptx::no_index) {
                    join = join == ptx::no_index ? next : common(join, next);
                }
            }
            changed = changed || joins[*node] != join;
            joins[*node] = join;
        }
    }
    for (std::size_t index = 0; index < routine.ops.size(); ++index) {
        routine.ops[index].join = std::min(joins[index], order.back());
    }
}

} // namespace

Program::Program(const Recording& recording) : source_paths_(recording.ptx_paths) {
    try {
        modules_ = ptx::parse_program(recording.ptx);
    } catch (const ptx::ParseError&) {
        modules_.clear();
    }
}

const Routine* Program::decoded(const ptx::Module& module, const ptx::Function& function) {
    const auto [entry, is_new] = routines_.try_emplace(&function, Routine{&module, &function, {}});
    Routine& routine = entry->second;
    if (is_new) {
        const std::vector<events::Site> sites = ptx::sites_of(module, function, source_paths_);
        for (std::size_t index = 0; index < sites.size(); ++index) {
            Op& op = routine.ops.emplace_back(
                decode_op(function.instructions[index], sites[index].line));
            if (op.action == Action::jump) {
                op.targets = targets_of(function, *op.instruction);
            }
        }
        find_joins(routine);
    }
    return &routine;
}

const std::vector<const Routine*>& Program::kernels_named(const std::string& name) {
    const auto [entry, is_new] = kernels_.try_emplace(name);
    for (const ptx::Module& module : is_new ? std::span(modules_) : std::span<ptx::Module>{}) {
        for (const ptx::Function& function : module.functions) {
            if (function.is_kernel && function.has_body &&
                ptx::kernel_name(function.name) == name) {
                entry->second.push_back(decoded(module, function));
            }
        }
    }
    return entry->second;
}

const Routine* Program::callee_of(const Routine& caller, const Op& call) {
    const auto [entry, is_new] = callees_.try_emplace(&call);
    auto& callee = entry->second;
    if (!is_new) {
        return callee;
    }
    const std::string_view name = checks::device::callee_of(*call.instruction);
    const auto look_in = [&](const ptx::Module& module) {
        const auto alias = module.aliases.find(name);
        const ptx::Function* function =
            module.find_function(alias != module.aliases.end() ? alias->second : name);
        if (callee == nullptr && function != nullptr && function->has_body) {
            callee = decoded(module, *function);
        }
    };
    look_in(*caller.module);
    std::ranges::for_each(modules_, look_in);
    return callee;
}

} // namespace warpglass::inspect::flow

#include "core/sim/decode/special_registers.h"

#include "core/sim/instructions/handlers.h"

namespace warpglass::sim {
namespace {

template <typename Meaning> struct Named {
    std::string_view name;
    Meaning meaning;
};

template <typename Meaning, std::size_t Count>
const Meaning* meaning_of(std::string_view name, const std::array<Named<Meaning>, Count>& table) {
    for (const Named<Meaning>& entry : table) {
        if (entry.name == name) {
            return &entry.meaning;
        }
    }
    return nullptr;
}

constexpr std::array<Named<std::uint32_t (*)(unsigned lane)>, 6> lane_registers{{
    {"%laneid", [](unsigned lane) { return lane; }},
    {"%lanemask_eq", [](unsigned lane) { return 1U << lane; }},
    {"%lanemask_lt", [](unsigned lane) { return (1U << lane) - 1; }},
    {"%lanemask_le", [](unsigned lane) { return (2U << lane) - 1; }},
    {"%lanemask_gt", [](unsigned lane) { return ~((2U << lane) - 1); }},
    {"%lanemask_ge", [](unsigned lane) { return ~((1U << lane) - 1); }},
}};

constexpr std::array<Named<std::size_t>, 6> fact_registers{{
    {"%dynamic_smem_size", offsetof(GridFacts, dynamic_shared_bytes)},
    {"%total_smem_size", offsetof(GridFacts, total_shared_bytes)},
    {"%nsmid", offsetof(GridFacts, multiprocessors)},
    {"%gridid", offsetof(GridFacts, id)},
    // Cooperative groups find the memory for a grid's barrier through these two.
    {"%envreg1", offsetof(GridFacts, workspace) + 4},
    {"%envreg2", offsetof(GridFacts, workspace)},
}};

// With no clusters in a launch, each block is one by itself.
constexpr std::array<Named<std::uint32_t>, 7> constant_registers{{
    {"WARP_SZ", warp_size},
    {"%nwarpid", 64},
    {"%envreg0", 0},
    {"%cluster_ctaid", 0},
    {"%cluster_nctaid", 1},
    {"%cluster_ctarank", 0},
    {"%cluster_nctarank", 1},
}};

std::optional<Value> axis_register(Builder& code, std::string_view name, std::size_t axis) {
    if (name == "%tid") {
        return Value{make_slot(Bank::thread, offsetof(ThreadRows, index) + axis * sizeof(Row))};
    }
    if (name == "%ctaid" || name == "%clusterid") {
        return Value{make_slot(Bank::block, offsetof(BlockRows, index) + axis * sizeof(Row))};
    }
    if (name == "%ntid") {
        return code.bank().input(GridInput::Source::facts, offsetof(GridFacts, block) + axis * 4,
                                 4);
    }
    if (name == "%nctaid" || name == "%nclusterid") {
        return code.bank().input(GridInput::Source::facts, offsetof(GridFacts, grid) + axis * 4, 4);
    }
    return std::nullopt;
}

// Cooperative groups keep the state of tiles larger than a warp in the driver's shared memory.
Value reserved_shared_memory(Lowering& lowering) {
    static const ptx::Variable reserved{.name = "reserved shared memory", .bytes = 1024};
    return lowering.code().narrow(
        static_cast<std::uint32_t>(lowering.decoder().shared_address(reserved)));
}

} // namespace

Value special_register(Lowering& lowering, std::string_view name) {
    Builder& code = lowering.code();
    const std::string_view stem = name.substr(0, name.find('.'));
    if (name.size() == stem.size() + 2 && name.back() >= 'x' && name.back() <= 'z') {
        if (const auto value =
                axis_register(code, stem, static_cast<std::size_t>(name.back() - 'x'))) {
            return *value;
        }
    }
    if (const auto* found = meaning_of(name, lane_registers)) {
        Row row{};
        for (unsigned lane = 0; lane < warp_size; ++lane) {
            row.lanes[lane] = (*found)(lane);
        }
        return code.bank().per_lane(row);
    }
    if (const auto* found = meaning_of(name, fact_registers)) {
        return code.bank().input(GridInput::Source::facts, *found, 4);
    }
    if (const auto* found = meaning_of(stem, constant_registers)) {
        return code.narrow(*found);
    }
    if (name == "%warpid") {
        return {make_slot(Bank::thread, offsetof(ThreadRows, warp))};
    }
    if (name == "%smid") {
        return {make_slot(Bank::block, offsetof(BlockRows, sm))};
    }
    if (name == "%clock" || name == "%clock64" || name == "%globaltimer" ||
        name == "%globaltimer_lo") {
        const Value now = code.new_register(Width::wide);
        code.emit(clock_handler(), Role::effect, {now}, {});
        return now;
    }
    if (name == "%reserved_smem_offset_1") {
        return reserved_shared_memory(lowering);
    }
    throw NotSupported{(name.starts_with('%') ? "the special register " : "the undefined symbol ") +
                       std::string(name)};
}

} // namespace warpglass::sim

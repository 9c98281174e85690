// An arrival is an atomic and a wait is a load, so the checks see the order that they make.
#include "core/sim/instructions/mbarrier.h"

#include "core/sim/instructions/access.h"
#include "core/sim/instructions/lanewise.h"
#include "core/sim/instructions/table.h"

namespace warpglass::sim {
namespace {
namespace mbarrier {

constexpr u64 parity_bit = u64{1} << 63U;
constexpr u32 count_mask = 0xfffff;

u64 at_start_of_phase(u32 count) {
    return u64{count & count_mask} << 32U | (count & count_mask);
}
bool has_left_phase_of(u64 state, u64 earlier) {
    return ((state ^ earlier) & parity_bit) != 0;
}
u64 with_parity(u32 parity) {
    return u64{parity} << 63U;
}
u64 only_arriving(u32 count) {
    return count;
}

void lower_init(Lowering& l) {
    const Value state = compute_each<at_start_of_phase>(l.code(), l.source(1, ptx::Type::u32));
    emit_access(l, l.operand(0), l.has("shared"), memory_form(l, events::Ordering::weak), {},
                {state});
}

void lower_arrive(Lowering& l) {
    const Value count = l.operand_count() > 2 ? l.source(2, ptx::Type::u32) : l.code().narrow(1);
    const Value counts = l.has("arrive_drop") ? compute_each<at_start_of_phase>(l.code(), count)
                                              : compute_each<only_arriving>(l.code(), count);
    l.result(emit_arrival(l, l.operand(1), counts));
}

void lower_wait(Lowering& l) {
    Builder& code = l.code();
    const Value earlier = l.has("parity")
                              ? compute_each<with_parity>(code, l.source(2, ptx::Type::u32))
                              : l.source(2);
    const Value state = code.new_register(Width::wide);
    emit_access(l, l.operand(1), l.has("shared"), memory_form(l, events::Ordering::acquire),
                {&state, 1}, {});
    l.result(compute<has_left_phase_of>(code, state, earlier), ptx::Type::pred);
}

void lower_mbarrier(Lowering& l) {
    if (l.type() != ptx::Type::b64) {
        throw NotSupported{};
    }
    if (l.has("init")) {
        lower_init(l);
    } else if (l.has("arrive") || l.has("arrive_drop")) {
        lower_arrive(l);
    } else if (!l.has("inval")) {
        lower_wait(l);
    }
}

} // namespace mbarrier
} // namespace

std::uint64_t after_arrival(std::uint64_t state, std::uint64_t counts) {
    using namespace mbarrier;
    state -= counts;
    if ((state & count_mask) != 0) {
        return state;
    }
    return (~state & parity_bit) | at_start_of_phase(static_cast<u32>(state >> 32U));
}

InstructionRows mbarrier_instructions() {
    return {{"mbarrier", mbarrier::lower_mbarrier,
             "init inval arrive arrive_drop noComplete test_wait try_wait parity shared release "
             "acquire relaxed cta"}};
}

} // namespace warpglass::sim

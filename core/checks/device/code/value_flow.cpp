#include "core/checks/device/code/value_flow.h"

#include <algorithm>
#include <map>
#include <set>

namespace warpglass::checks::device {
namespace {

// The slots that surely depend on the loaded value, and whether each holds it unchanged.
using Holders = std::map<Slot, bool>;

bool only_moves(const ptx::Instruction& instruction) {
    const std::string_view opcode = instruction.opcode();
    return opcode == "mov" || opcode == "prmt" || opcode == "bfi" ||
           instruction.space() == ptx::StateSpace::param ||
           (opcode == "cvt" && !is_float(instruction.type(0)) && !is_float(instruction.type(1)));
}

class LoadFollower {
public:
    LoadFollower(const CodePlace& load, unsigned part)
        : function_(*load.function), load_(load.index) {
        const ptx::Operand& target = load.instruction().operands.front();
        loaded_ = slots_in(function_, part < target.parts.size() ? target.parts[part] : target);
    }

    LoadUse follow() {
        spread();
        LoadUse use{.certain = is_certain()};
        const auto end = loop_end(function_, load_);
        for (const auto& [index, holders] : before_) {
            const std::size_t earlier = use.stores.size();
            add_stores(function_.instructions[index], holders, use);
            use.accumulates |= use.stores.size() > earlier && end && index > *end;
        }
        return use;
    }

private:
    void spread() {
        std::set<std::uint32_t> waiting{load_};
        before_[load_] = {};
        while (!waiting.empty()) {
            const std::uint32_t index = waiting.extract(waiting.begin()).value();
            const Holders after = holders_after(index);
            for (const std::uint32_t next : successors(function_, index)) {
                if (merge(next, after)) {
                    waiting.insert(next);
                }
            }
        }
    }

    bool merge(std::uint32_t index, const Holders& arriving) {
        const auto [entry, is_new] = before_.try_emplace(index, arriving);
        const auto erased = std::erase_if(
            entry->second, [&](const auto& holder) { return !arriving.contains(holder.first); });
        return is_new || erased != 0;
    }

    Holders holders_after(std::uint32_t index) {
        const ptx::Instruction& instruction = function_.instructions[index];
        Holders holders = before_[index];
        std::vector<Slot> sources = slots_read(function_, instruction);
        if (instruction.opcode() == "selp" && instruction.operands.size() == 4) {
            sources = slots_in(function_, instruction.operands[3]); // either choice may be dropped
        }
        const auto source =
            std::ranges::find_if(sources, [&](Slot slot) { return holders.contains(slot); });
        const bool depends = source != sources.end() && !accesses_memory(instruction) &&
                             instruction.guard == ptx::no_index;
        const bool unchanged = depends && only_moves(instruction) && holders[*source];
        for (const Slot slot : slots_written(function_, instruction)) {
            if (depends) {
                holders[slot] = unchanged;
            } else {
                holders.erase(slot);
            }
        }
        if (index == load_) {
            for (const Slot slot : loaded_) {
                holders[slot] = true;
            }
        }
        return holders;
    }

    [[nodiscard]] bool holds(const Holders& holders, const ptx::Operand& operand) const {
        return std::ranges::any_of(slots_in(function_, operand),
                                   [&](Slot slot) { return holders.contains(slot); });
    }

    // Walks the instructions that must follow the load.
    bool is_certain() {
        bool staged = false; // in local memory, where printf's arguments are gathered
        std::uint32_t index = load_;
        for (auto next = successors(function_, index); next.size() == 1 && next[0] > index;
             next = successors(function_, index)) {
            index = next[0];
            const ptx::Instruction& instruction = function_.instructions[index];
            const Holders& holders = before_[index];
            const bool shuffles = instruction.opcode() == "shfl" && instruction.operands.size() > 1;
            if (holders.contains(instruction.guard) ||
                (accesses_memory(instruction) && holds(holders, *address_operand(instruction))) ||
                (shuffles && holds(holders, instruction.operands[1])) ||
                (staged && callee_of(instruction) == "vprintf")) {
                return true;
            }
            staged |= instruction.opcode() == "st" &&
                      instruction.space() == ptx::StateSpace::local &&
                      holds(holders, instruction.operands.back());
        }
        return false;
    }

    void add_stores(const ptx::Instruction& instruction, const Holders& holders,
                    LoadUse& use) const {
        const bool stores = instruction.opcode() == "st";
        if (!accesses_memory(instruction) ||
            !(stores || instruction.opcode() == "atom" || instruction.opcode() == "red")) {
            return;
        }
        const std::vector<ptx::Operand> whole{instruction.operands.back()};
        const auto& parts = whole[0].kind == ptx::Operand::Kind::vector ? whole[0].parts : whole;
        for (unsigned part = 0; part < parts.size(); ++part) {
            const auto holder = parts[part].kind == ptx::Operand::Kind::reg
                                    ? holders.find(parts[part].index)
                                    : holders.end();
            if (holder != holders.end()) {
                use.stores.push_back({instruction.id, part, stores && holder->second});
            }
        }
    }

    const ptx::Function& function_;
    std::uint32_t load_;
    std::vector<Slot> loaded_;
    std::map<std::uint32_t, Holders> before_;
};

} // namespace

LoadUse follow_load(const CodePlace& load, unsigned part) {
    return load.instruction().has_destination() ? LoadFollower(load, part).follow()
                                                : LoadUse{.certain = true};
}

bool is_poll(const CodePlace& load) {
    const ptx::Function& function = *load.function;
    const std::vector<Slot> loaded = slots_written(function, load.instruction());
    std::set<Slot> holders(loaded.begin(), loaded.end());
    bool compared = false;
    bool computed = false;
    for (std::size_t known = 0; known != holders.size();) {
        known = holders.size();
        for (const ptx::Instruction& instruction : function.instructions) {
            if (std::ranges::none_of(slots_read(function, instruction),
                                     [&](Slot slot) { return holders.contains(slot); })) {
                continue;
            }
            const std::string_view opcode = instruction.opcode();
            if (opcode == "mov" || opcode == "cvt" || opcode == "and" || opcode == "shr") {
                const std::vector<Slot> written = slots_written(function, instruction);
                holders.insert(written.begin(), written.end());
            } else {
                (opcode == "setp" ? compared : computed) = true;
            }
        }
    }
    // A helper that only returns the value tells nothing of its use.
    const bool is_helper =
        !function.is_kernel && std::ranges::count_if(function.instructions, accesses_memory) == 1;
    return is_helper || (compared && (!computed || loop_end(function, load.index)));
}

} // namespace warpglass::checks::device

#include "core/sim/decode/linker.h"

#include "core/ptx/parser.h"
#include "core/sim/memory/bytes.h"

namespace warpglass::sim {
namespace {

constexpr Address function_spacing = 16;

RegionKind region_kind_of(const ptx::Variable& variable) {
    if (variable.space == ptx::StateSpace::constant) {
        return RegionKind::constant;
    }
    return variable.managed ? RegionKind::host_visible : RegionKind::device;
}

} // namespace

Linker::Linker(std::vector<std::string> texts, GlobalMemory& memory)
    : memory_(memory), modules_(ptx::parse_program(std::move(texts))) {
    for (const ptx::Linkage linkage : {ptx::Linkage::visible, ptx::Linkage::weak,
                                       ptx::Linkage::internal, ptx::Linkage::external}) {
        for (const ptx::Module& module : modules_) {
            define_all(module, linkage);
        }
    }
    for (const ptx::Module& module : modules_) {
        for (const auto& [alias, name] : module.aliases) {
            private_names_[&module].emplace(alias, find(module, name));
        }
    }
    initialise_variables();
}

void Linker::define_all(const ptx::Module& module, ptx::Linkage linkage) {
    const bool is_public = linkage == ptx::Linkage::visible || linkage == ptx::Linkage::weak;
    Names& names = is_public ? public_names_ : private_names_[&module];
    for (const ptx::Function& function : module.functions) {
        if (function.linkage == linkage && function.has_body && !names.contains(function.name)) {
            const Address address = code_window + symbols_.size() * function_spacing;
            names[function.name] =
                &symbols_.emplace_back(Symbol{&module, &function, nullptr, address});
        }
    }
    for (const ptx::Variable& variable : module.variables) {
        const bool shared = variable.space == ptx::StateSpace::shared;
        const bool defined = linkage != ptx::Linkage::external || (shared && variable.bytes == 0);
        if (variable.linkage == linkage && defined && !names.contains(variable.name)) {
            const Address address =
                shared ? 0 : memory_.require(variable.bytes, region_kind_of(variable));
            names[variable.name] =
                &symbols_.emplace_back(Symbol{&module, nullptr, &variable, address});
        }
    }
}

const Symbol* Linker::find(const ptx::Module& module, std::string_view name) const {
    const Names& own = private_names_.at(&module);
    if (const auto found = own.find(name); found != own.end()) {
        return found->second;
    }
    const auto found = public_names_.find(name);
    return found != public_names_.end() ? found->second : nullptr;
}

const Symbol* Linker::find_in_any_module(std::string_view name) const {
    for (const ptx::Module& module : modules_) {
        if (const Symbol* symbol = find(module, name)) {
            return symbol;
        }
    }
    return nullptr;
}

const Symbol* Linker::function_at(Address address) const {
    const Address index = (address - code_window) / function_spacing;
    const bool found = index < symbols_.size() && symbols_[index].address == address;
    return found ? &symbols_[index] : nullptr;
}

std::vector<const Symbol*> Linker::indirect_targets() const {
    std::map<Address, const Symbol*> found;
    const auto note = [&](const ptx::Module& module, std::string_view name) {
        const Symbol* symbol = find(module, name);
        if (symbol != nullptr && symbol->function != nullptr && !symbol->is_kernel()) {
            found[symbol->address] = symbol;
        }
    };
    for (const Symbol& symbol : symbols_) {
        if (symbol.variable != nullptr) {
            for (const ptx::Relocation& relocation : symbol.variable->relocations) {
                note(*symbol.module, relocation.symbol);
            }
            continue;
        }
        for (const ptx::Instruction& instruction : symbol.function->instructions) {
            if (instruction.operands.size() == 2 && instruction.opcode() == "mov" &&
                instruction.operands[1].kind == ptx::Operand::Kind::symbol) {
                note(*symbol.module, instruction.operands[1].name);
            }
        }
    }
    std::vector<const Symbol*> targets;
    targets.reserve(found.size());
    for (const auto& [address, symbol] : found) {
        targets.push_back(symbol);
    }
    return targets;
}

void Linker::initialise(const Symbol& symbol) {
    const ptx::Variable& variable = *symbol.variable;
    memory_.zero(symbol.address);
    std::uint8_t* bytes = memory_.backing(symbol.address, variable.bytes);
    copy_bytes(bytes, variable.initial.data(), variable.initial.size());
    for (const ptx::Relocation& relocation : variable.relocations) {
        const Symbol* target = find(*symbol.module, relocation.symbol);
        const Address address = target != nullptr ? target->address + relocation.addend : 0;
        const Address part = address >> (8U * relocation.first_byte);
        copy_bytes(bytes + relocation.offset, reinterpret_cast<const std::uint8_t*>(&part),
                   relocation.bytes);
    }
}

void Linker::initialise_variables() {
    for (const Symbol& symbol : symbols_) {
        if (symbol.variable != nullptr && symbol.address != 0) {
            initialise(symbol);
        }
    }
}

} // namespace warpglass::sim

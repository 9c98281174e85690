// Any text either fails with a ParseError, or gives a module whose ranges and indices are sound.
#include "core/ptx/names.h"
#include "core/ptx/parser.h"
#include "core/ptx/sites.h"

#include <cstdlib>
#include <tuple>

namespace {

using namespace warpglass::ptx;

void require(bool holds) {
    if (!holds) {
        std::abort();
    }
}

void check_operand(const Function& function, const Operand& operand, Range outer) {
    require(outer.begin <= operand.range.begin && operand.range.end <= outer.end);
    require(operand.kind != Operand::Kind::reg || operand.index < function.registers.size());
    require(operand.kind != Operand::Kind::variable || operand.index < function.variables.size());
    require(operand.kind != Operand::Kind::label || operand.index < function.labels.size());
    for (const Operand& part : operand.parts) {
        check_operand(function, part, operand.range);
    }
}

void check_function(const Module& module, const Function& function) {
    const std::string path = module.files.empty() ? "" : module.files.begin()->second;
    require(sites_of(module, function, {&path, 1}).size() == function.instructions.size());
    std::ignore = kernel_name(function.name);
    for (const Instruction& instruction : function.instructions) {
        require(module.text(instruction.range).ends_with(';'));
        for (const Operand& operand : instruction.operands) {
            check_operand(function, operand, instruction.range);
        }
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const Module module = parse(std::string(reinterpret_cast<const char*>(data), size));
        for (const Function& function : module.functions) {
            check_function(module, function);
        }
    } catch (const ParseError& error) {
        require(error.line >= 1 && error.column >= 1);
    }
    return 0;
}

#include "core/ptx/module.h"

#include <bit>

namespace warpglass::ptx {
namespace {

// Calls `accept` with each modifier until it gives true.
template <typename Accept> bool any_modifier(std::string_view mnemonic, Accept accept) {
    for (auto dot = mnemonic.find('.'); dot != std::string_view::npos;) {
        const auto next = mnemonic.find('.', dot + 1);
        std::string_view modifier = mnemonic.substr(dot + 1, next - dot - 1);
        modifier = modifier.substr(0, modifier.find_first_of(": \t\r\n"));
        if (accept(modifier)) {
            return true;
        }
        dot = next;
    }
    return false;
}

} // namespace

std::uint64_t Operand::bits_as(Type type) const {
    const auto bits = static_cast<std::uint64_t>(value);
    if (kind == Kind::f64 && type == Type::f32) {
        return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(bits)));
    }
    if (kind == Kind::f32 && type == Type::f64) {
        const double wide = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        return std::bit_cast<std::uint64_t>(wide);
    }
    return bits;
}

bool Instruction::has(std::string_view modifier) const {
    return any_modifier(mnemonic, [&](std::string_view each) { return each == modifier; });
}

Type Instruction::type(unsigned nth) const {
    Type found = Type::none;
    const bool exists = any_modifier(mnemonic, [&](std::string_view each) {
        found = type_named(each);
        return found != Type::none && nth-- == 0;
    });
    return exists ? found : Type::none;
}

unsigned Instruction::vector_width() const {
    unsigned width = 1;
    any_modifier(mnemonic, [&](std::string_view each) {
        if (each == "v2" || each == "v4" || each == "v8") {
            width = static_cast<unsigned>(each[1] - '0');
        }
        return width != 1;
    });
    return width;
}

std::optional<StateSpace> Instruction::space() const {
    std::optional<StateSpace> found;
    any_modifier(mnemonic, [&](std::string_view each) {
        found = space_named(each);
        return found.has_value();
    });
    return found;
}

bool Instruction::has_destination() const {
    if (operands.empty() || operands.front().kind == Operand::Kind::address) {
        return false;
    }
    const std::string_view name = opcode();
    if (name == "bar" || name == "barrier") {
        return has("red");
    }
    if (name == "call") {
        return operands.front().kind == Operand::Kind::list;
    }
    return name != "bra" && name != "brx" && name != "nanosleep" && name != "stackrestore" &&
           operands.front().kind != Operand::Kind::integer;
}

const Function* Module::find_function(std::string_view name) const {
    const Function* found = nullptr;
    for (const Function& function : functions) {
        if (function.name == name && (found == nullptr || function.has_body)) {
            found = &function;
        }
    }
    return found;
}

const Variable* Module::find_variable(std::string_view name) const {
    for (const Variable& variable : variables) {
        if (variable.name == name) {
            return &variable;
        }
    }
    return nullptr;
}

} // namespace warpglass::ptx

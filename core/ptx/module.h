// A PTX module as its text has it, with names resolved to their scopes. Every string_view and Range
// points into Module::text(), so a tool can rewrite the module by splicing.
#pragma once

#include "core/ptx/types.h"

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass::ptx {

inline constexpr std::uint32_t no_index = 0xffffffffU;

// Bytes `begin` to `end - 1` of the module's text.
struct Range {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;

    [[nodiscard]] std::uint32_t size() const { return end - begin; }
};

struct Operand {
    enum class Kind : std::uint8_t {
        reg,      // `index` is into Function::registers
        variable, // `index` is into Function::variables; `value` is added to its address
        symbol,   // a module's variable or function (plus `value`), or a special register
        label,    // `index` is into Function::labels
        integer,
        f32,     // `value` holds the bits
        f64,     // `value` holds the bits
        sink,    // _
        address, // [parts[0] + value]; a texture's has further parts
        vector,  // {parts}
        list,    // (parts), in a call
        pair,    // parts[0]|parts[1]
    };
    Kind kind = Kind::sink;
    bool negated = false; // !%p
    std::uint32_t index = no_index;
    std::int64_t value = 0;
    std::string_view name;
    std::vector<Operand> parts;
    Range range;

    // A literal's bits, where a value of `type` is wanted.
    [[nodiscard]] std::uint64_t bits_as(Type type) const;
};

struct Instruction {
    std::uint32_t id = 0;           // unique in a program: see parse_program
    std::string_view mnemonic;      // "ld.global.v2.f32"
    std::uint32_t guard = no_index; // the register of @%p
    bool guard_negated = false;
    std::vector<Operand> operands;
    std::uint32_t location = no_index; // into Module::locations
    Range range;                       // from the guard to just past the semicolon

    // "ld"
    [[nodiscard]] std::string_view opcode() const { return mnemonic.substr(0, mnemonic.find('.')); }
    // Modifiers are named without their dot. "shared" also finds "shared::cta".
    [[nodiscard]] bool has(std::string_view modifier) const;
    // The `nth` type among the modifiers, or Type::none.
    [[nodiscard]] Type type(unsigned nth = 0) const;
    // 2, 4 or 8 with a .v modifier, and otherwise 1.
    [[nodiscard]] unsigned vector_width() const;
    // None for a generic access.
    [[nodiscard]] std::optional<StateSpace> space() const;
    // Whether the first operand is written rather than read.
    [[nodiscard]] bool has_destination() const;
};

enum class Linkage : std::uint8_t { internal, visible, weak, external };

// An address among a variable's initial bytes.
struct Relocation {
    std::uint64_t offset = 0;
    std::string_view symbol;
    std::int64_t addend = 0;
    std::uint8_t bytes = 8;
    std::uint8_t first_byte = 0; // of the address: packed structures take it a byte at a time
};

struct Variable {
    std::string_view name;
    StateSpace space = StateSpace::global;
    Linkage linkage = Linkage::internal;
    Type type = Type::b8;
    bool managed = false;
    std::uint32_t alignment = 1;
    std::uint64_t bytes = 0;           // 0 for an array of no size: extern __shared__
    std::uint64_t offset = 0;          // of a parameter, in its function's list
    std::vector<std::uint8_t> initial; // zeros follow where it stops short
    std::vector<Relocation> relocations;
    Range range;       // the whole declaration; with its semicolon, unless it is a parameter
    Range array_range; // "[128]"; empty, and just past the name, if it is no array
};

// Only registers that are used are listed. Two of one name, in different scopes, are two entries.
struct Register {
    std::string_view name;
    Type type = Type::none;
};

struct Label {
    std::string_view name;
    std::uint32_t instruction = 0;      // the index of the next one; may be one past the last
    std::vector<std::uint32_t> targets; // the labels of a .branchtargets list
};

struct Function {
    std::string_view name;
    Linkage linkage = Linkage::internal;
    bool is_kernel = false;
    bool has_body = false;

    // Results, then parameters, then all that the body declares in any scope, but no registers.
    std::vector<Variable> variables;
    std::uint32_t result_count = 0;
    std::uint32_t parameter_count = 0;
    std::uint64_t parameter_bytes = 0;

    std::vector<Register> registers;
    std::vector<Label> labels;
    std::vector<Instruction> instructions;
    // By name without the dot: "maxntid" -> {256, 1, 1}.
    std::map<std::string_view, std::vector<std::uint64_t>> directives;

    Range header;         // from the linkage to the last directive
    Range parameter_list; // with its parentheses; empty, and just past the name, if there are none
    Range body;           // with its braces

    [[nodiscard]] const Variable& parameter(std::uint32_t index) const {
        return variables[result_count + index];
    }
};

// A .loc directive.
struct Location {
    std::uint32_t file = 0; // a key of Module::files
    std::uint32_t line = 0;
    std::uint32_t column = 0;
    std::uint32_t inlined_at = no_index; // an earlier entry of Module::locations
};

struct Section {
    std::string_view name; // ".debug_info"
    Range range;           // from .section to the closing brace
    Range contents;        // between the braces
};

struct Module {
    std::shared_ptr<const std::string> source;
    std::string_view version; // "9.0"
    std::string_view target;  // "sm_90"
    bool debug = false;       // built with -G
    Range preamble;           // .version, .target and .address_size

    std::vector<Variable> variables;
    std::vector<Function> functions; // declarations too, in the order of the text
    std::map<std::string_view, std::string_view> aliases;
    std::map<std::uint32_t, std::string> files;
    std::vector<Location> locations;
    std::vector<Section> sections;
    std::uint32_t end_id = 0; // one past its last instruction's

    [[nodiscard]] const std::string& text() const { return *source; }
    [[nodiscard]] std::string_view text(Range range) const {
        return std::string_view(*source).substr(range.begin, range.size());
    }
    // The definition if there is one, else a declaration, else null.
    [[nodiscard]] const Function* find_function(std::string_view name) const;
    [[nodiscard]] const Variable* find_variable(std::string_view name) const;
};

} // namespace warpglass::ptx

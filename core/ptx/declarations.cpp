#include "core/ptx/declarations.h"

#include <algorithm>
#include <bit>

namespace warpglass::ptx {
namespace {

constexpr std::uint64_t largest_variable = std::uint64_t{1} << 40U;

void append_element(Variable& variable, std::uint64_t bits) {
    for (unsigned i = 0; i < size_of(variable.type); ++i) {
        variable.initial.push_back(i < 8 ? static_cast<std::uint8_t>(bits >> (8 * i)) : 0);
    }
}

// "name", "generic(name)", and either with "+ 8".
void parse_initial_address(Lexer& lexer, Variable& variable, std::uint8_t first_byte) {
    Relocation relocation{.offset = variable.initial.size(),
                          .symbol = lexer.take_word("a name"),
                          .bytes = static_cast<std::uint8_t>(std::min(size_of(variable.type), 8U)),
                          .first_byte = first_byte};
    if (relocation.symbol == "generic" && lexer.accept("(")) {
        relocation.symbol = lexer.take_word("a name");
        lexer.expect(")");
    }
    if (lexer.at("+") || lexer.at("-")) {
        relocation.addend = lexer.take_integer();
    }
    variable.relocations.push_back(relocation);
    append_element(variable, 0);
}

void parse_initial_element(Lexer& lexer, Variable& variable) {
    if (lexer.at(Token::Kind::word)) {
        parse_initial_address(lexer, variable, 0);
        return;
    }
    const Operand constant = lexer.take_constant();
    if (lexer.accept("(")) { // "0xFF00(name)" is the second byte of an address
        const auto zeros = std::countr_zero(static_cast<std::uint64_t>(constant.value));
        parse_initial_address(lexer, variable, static_cast<std::uint8_t>(zeros / 8 % 8));
        lexer.expect(")");
        return;
    }
    append_element(variable, constant.bits_as(variable.type));
}

void parse_initialiser(Lexer& lexer, Variable& variable, unsigned depth) {
    if (depth > deepest_nesting) {
        lexer.fail("this initial value is nested too deeply");
    }
    if (!lexer.accept("{")) {
        parse_initial_element(lexer, variable);
        return;
    }
    if (!lexer.at("}")) {
        do {
            parse_initialiser(lexer, variable, depth + 1);
        } while (lexer.accept(","));
    }
    lexer.expect("}");
}

void parse_attributes(Lexer& lexer, Variable& variable) {
    lexer.expect("(");
    for (unsigned open = 1; open != 0;) {
        if (lexer.at(Token::Kind::end)) {
            lexer.fail_expecting("')'");
        }
        const std::string_view text = lexer.take().text;
        variable.managed = variable.managed || text == ".managed";
        open += text == "(" ? 1 : 0;
        open -= text == ")" ? 1 : 0;
    }
}

std::uint32_t parse_alignment(Lexer& lexer) {
    const std::uint64_t alignment = lexer.take_unsigned();
    if (!std::has_single_bit(alignment) || alignment > (1U << 30U)) {
        lexer.fail("the alignment before this is no power of two");
    }
    return static_cast<std::uint32_t>(alignment);
}

} // namespace

bool at_state_space(const Lexer& lexer) {
    return lexer.at(Token::Kind::directive) && space_named(lexer.peek().text.substr(1));
}

Linkage parse_linkage(Lexer& lexer) {
    if (lexer.accept(".visible")) {
        return Linkage::visible;
    }
    if (lexer.accept(".weak") || lexer.accept(".common")) {
        return Linkage::weak;
    }
    return lexer.accept(".extern") ? Linkage::external : Linkage::internal;
}

Variable parse_specifiers(Lexer& lexer) {
    if (!at_state_space(lexer)) {
        lexer.fail_expecting("a state space");
    }
    Variable variable{.type = Type::none, .alignment = 0};
    variable.range.begin = lexer.position();
    variable.space = space_named(lexer.take().text.substr(1)).value_or(StateSpace::global);
    unsigned width = 1;
    bool of_pointee = false; // what follows .ptr describes the memory that it points at
    while (lexer.at(Token::Kind::directive)) {
        const std::string_view word = lexer.take().text.substr(1);
        if (word == "align") {
            const std::uint32_t alignment = parse_alignment(lexer);
            variable.alignment = of_pointee ? variable.alignment : alignment;
        } else if (word == "attribute") {
            parse_attributes(lexer, variable);
        } else if (word == "v2" || word == "v4" || word == "v8") {
            width = static_cast<unsigned>(word[1] - '0');
        } else if (word == "ptr") {
            of_pointee = true;
        } else if (!of_pointee) {
            variable.type = type_named(word) != Type::none ? type_named(word) : Type::opaque;
        }
    }
    if (variable.type == Type::none) {
        lexer.fail_expecting("a type");
    }
    variable.bytes = std::uint64_t{size_of(variable.type)} * width;
    if (variable.alignment == 0) {
        variable.alignment = static_cast<std::uint32_t>(variable.bytes);
    }
    return variable;
}

Variable parse_declarator(Lexer& lexer, Variable specifiers) {
    Variable variable = std::move(specifiers);
    variable.name = lexer.take_word("a name");
    variable.array_range.begin = lexer.taken_end();
    while (lexer.accept("[")) {
        const auto count = lexer.at("]") ? 0 : static_cast<std::uint64_t>(lexer.take_integer());
        if (count != 0 && variable.bytes > largest_variable / count) {
            lexer.fail("this array is too large");
        }
        variable.bytes *= count;
        lexer.expect("]");
    }
    variable.array_range.end = lexer.taken_end();
    if (lexer.accept("=")) {
        parse_initialiser(lexer, variable, 0);
        if (variable.bytes == 0) {
            variable.bytes = variable.initial.size();
        } else if (variable.initial.size() > variable.bytes) {
            lexer.fail("there are more initial values than elements");
        }
    }
    variable.range.end = lexer.taken_end();
    return variable;
}

void parse_variables(Lexer& lexer, Linkage linkage, std::uint32_t begin,
                     std::vector<Variable>& into) {
    Variable specifiers = parse_specifiers(lexer);
    specifiers.linkage = linkage;
    const std::size_t first = into.size();
    do {
        into.push_back(parse_declarator(lexer, specifiers));
    } while (lexer.accept(","));
    lexer.expect(";");
    for (std::size_t i = first; i < into.size(); ++i) {
        into[i].range = {begin, lexer.taken_end()};
    }
}

} // namespace warpglass::ptx

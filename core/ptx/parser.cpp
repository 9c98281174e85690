#include "core/ptx/parser.h"

#include "core/ptx/body.h"
#include "core/ptx/declarations.h"

namespace warpglass::ptx {
namespace {

// Gives the bytes that the list takes.
std::uint64_t parse_parameters(Lexer& lexer, std::vector<Variable>& into) {
    std::uint64_t end = 0;
    lexer.expect("(");
    if (!lexer.at(")")) {
        do {
            Variable parameter = parse_declarator(lexer, parse_specifiers(lexer));
            const std::uint64_t alignment = parameter.alignment;
            parameter.offset = (end + alignment - 1) / alignment * alignment;
            end = parameter.offset + parameter.bytes;
            into.push_back(std::move(parameter));
        } while (lexer.accept(","));
    }
    lexer.expect(")");
    return end;
}

void parse_function_directives(Lexer& lexer, Function& function) {
    while (lexer.at(Token::Kind::directive)) {
        if (lexer.accept(".pragma")) {
            lexer.skip_statement();
            continue;
        }
        std::vector<std::uint64_t>& values = function.directives[lexer.take().text.substr(1)];
        if (lexer.at(Token::Kind::number)) {
            do {
                values.push_back(lexer.take_unsigned());
            } while (lexer.accept(","));
        }
    }
}

void parse_function(Lexer& lexer, Module& module, Linkage linkage, std::uint32_t begin) {
    Function function{.linkage = linkage, .is_kernel = lexer.take().text == ".entry"};
    if (lexer.at("(")) {
        parse_parameters(lexer, function.variables);
    }
    function.result_count = static_cast<std::uint32_t>(function.variables.size());
    function.name = lexer.take_word("a function's name");
    function.parameter_list.begin = lexer.taken_end();
    if (lexer.at("(")) {
        function.parameter_list.begin = lexer.position();
        function.parameter_bytes = parse_parameters(lexer, function.variables);
    }
    function.parameter_list.end = lexer.taken_end();
    function.parameter_count =
        static_cast<std::uint32_t>(function.variables.size()) - function.result_count;
    parse_function_directives(lexer, function);
    function.header = {begin, lexer.taken_end()};
    function.has_body = !lexer.accept(";");
    if (function.has_body) {
        parse_body(lexer, module, function);
    }
    module.functions.push_back(std::move(function));
}

void parse_preamble(Lexer& lexer, Module& module) {
    module.preamble.begin = lexer.position();
    lexer.expect(".version");
    module.version = lexer.take().text;
    lexer.expect(".target");
    module.target = lexer.take_word("a target");
    while (lexer.accept(",")) {
        module.debug = lexer.take_word("a target option") == "debug" || module.debug;
    }
    if (lexer.accept(".address_size")) {
        lexer.expect("64");
    }
    module.preamble.end = lexer.taken_end();
}

void parse_file(Lexer& lexer, Module& module) {
    const auto number = static_cast<std::uint32_t>(lexer.take_unsigned());
    module.files[number] = lexer.take_string();
    while (lexer.accept(",")) { // a time and a size
        lexer.take_unsigned();
    }
}

void parse_section(Lexer& lexer, Module& module, std::uint32_t begin) {
    const std::string_view name = lexer.take().text;
    const std::uint32_t open = lexer.position();
    lexer.skip_flat_block();
    module.sections.push_back(
        {name, {begin, lexer.taken_end()}, {open + 1, lexer.taken_end() - 1}});
}

void parse_alias(Lexer& lexer, Module& module) {
    const std::string_view alias = lexer.take_word("a function's name");
    lexer.expect(",");
    module.aliases[alias] = lexer.take_word("a function's name");
    lexer.expect(";");
}

void parse_top_level(Lexer& lexer, Module& module) {
    const std::uint32_t begin = lexer.position();
    if (lexer.accept(".file")) {
        parse_file(lexer, module);
    } else if (lexer.accept(".section")) {
        parse_section(lexer, module, begin);
    } else if (lexer.accept(".alias")) {
        parse_alias(lexer, module);
    } else if (lexer.accept(".pragma")) {
        lexer.skip_statement();
    } else {
        const Linkage linkage = parse_linkage(lexer);
        if (lexer.at(".entry") || lexer.at(".func")) {
            parse_function(lexer, module, linkage, begin);
        } else if (at_state_space(lexer)) {
            parse_variables(lexer, linkage, begin, module.variables);
        } else {
            lexer.fail_expecting("a function or a variable");
        }
    }
}

} // namespace

ParseError::ParseError(const std::string& message, std::uint32_t at_line, std::uint32_t at_column)
    : InputError("PTX line " + std::to_string(at_line) + ", column " + std::to_string(at_column) +
                 ": " + message),
      line(at_line), column(at_column) {}

Module parse(std::string text, std::uint32_t first_id) {
    Module module{.source = std::make_shared<const std::string>(std::move(text)),
                  .end_id = first_id};
    Lexer lexer(module.text());
    parse_preamble(lexer, module);
    while (!lexer.at(Token::Kind::end)) {
        parse_top_level(lexer, module);
    }
    return module;
}

std::vector<Module> parse_program(std::vector<std::string> texts) {
    std::vector<Module> modules;
    modules.reserve(texts.size());
    for (std::string& text : texts) {
        modules.push_back(parse(std::move(text), modules.empty() ? 0 : modules.back().end_id));
    }
    return modules;
}

} // namespace warpglass::ptx

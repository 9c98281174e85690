#include "tests/proof/instruction_table.h"

#include "tests/proof/operands.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <map>
#include <sstream>

namespace warpglass::proof {
namespace {

using Texts = std::vector<std::string>;

std::string replaced(std::string text, char letter, const std::string& value) {
    for (std::size_t at = text.find(letter); at != std::string::npos; at = text.find(letter, at)) {
        text.replace(at, 1, value);
    }
    return text;
}

void expand_alternatives(const std::string& text, Texts& cases) {
    const std::size_t open = text.find('(');
    if (open == std::string::npos) {
        cases.push_back(text);
        return;
    }
    const std::size_t close = text.find(')', open);
    std::istringstream choices(text.substr(open + 1, close - open - 1) + "|");
    for (std::string choice; std::getline(choices, choice, '|');) {
        expand_alternatives(text.substr(0, open) + choice + text.substr(close + 1), cases);
    }
}

std::string with_type(const std::string& text, const std::string& type) {
    const unsigned bits = register_bits(type);
    return replaced(replaced(replaced(text, 'T', type), 'B', "b" + std::to_string(bits)), 'W',
                    type.front() + std::to_string(2 * bits));
}

Texts expand_line(const std::string& line, const std::map<char, Texts>& types) {
    const auto values_of = [&](char letter) {
        return line.find(letter) != std::string::npos ? types.at(letter) : Texts{"b32"};
    };
    Texts cases;
    for (const std::string& first : values_of('T')) {
        for (const std::string& second : values_of('S')) {
            expand_alternatives(replaced(with_type(line, first), 'S', second), cases);
        }
    }
    return cases;
}

// Gives the text with what `visit` makes of each =type and $type.
template <typename Visit> std::string map_placeholders(std::string text, Visit visit) {
    for (std::size_t at = 0; (at = text.find_first_of("=$", at)) != std::string::npos;) {
        const std::size_t end = std::min(text.find_first_of(",;}", at), text.size());
        text.replace(at, end - at, visit(text[at] == '=', text.substr(at + 1, end - at - 1)));
    }
    return text;
}

InstructionCase case_of(const std::string& line) {
    const std::size_t mark = line.find(" ~ ");
    InstructionCase instruction{line.substr(0, mark)};
    if (mark != std::string::npos) {
        std::istringstream figures(line.substr(mark + 3));
        const Texts words{std::istream_iterator<std::string>(figures), {}};
        instruction.tolerance = {std::stod(words.at(0)), std::stod(words.at(1)),
                                 std::stod(words.at(2))};
    }
    map_placeholders(instruction.text, [&](bool is_result, const std::string& type) {
        (is_result ? instruction.result_type : instruction.operand_types.emplace_back()) = type;
        return "";
    });
    return instruction;
}

std::string register_type(const std::string& type) {
    return type == "pred" ? ".pred" : ".b" + std::to_string(register_bits(type));
}

std::string load_operand(const std::string& type, std::size_t index) {
    const std::string name = "in" + std::to_string(index);
    const std::string place = "[trial+" + std::to_string(index * sizeof(std::uint64_t)) + "];\n";
    return ".reg " + register_type(type) + " " + name + ";\n" +
           (type == "pred" ? "ld.global.b32 word, " + place + "setp.ne.u32 " + name + ", word, 0;\n"
                           : "ld.global" + register_type(type) + " " + name + ", " + place);
}

std::string store_result(const std::string& type) {
    const std::string place = " [trial+" + std::to_string(offsetof(Trial, result)) + "], ";
    return type == "pred" ? "selp.b32 word, 1, 0, out;\nst.global.b32" + place + "word;\n"
                          : "st.global" + register_type(type) + place + "out;\n";
}

std::string kernel_of(const InstructionCase& instruction, const std::string& name) {
    std::ostringstream ptx;
    ptx << ".visible .entry " << name << "(.param .u64 trials)\n{\n"
        << ".reg .pred tpred;\n.reg .b16 tb16, ub16;\n.reg .b32 tb32, ub32, word, "
           "block, shared_cell;\n"
        << ".reg .b64 tb64, ub64, trial, cell;\n.shared .align 8 .b8 cells[256];\n"
        << ".reg " << register_type(instruction.result_type) << " out;\n"
        << "mov.u32 word, %tid.x;\nmov.u32 shared_cell, cells;\n"
        << "mad.lo.u32 shared_cell, word, 8, shared_cell;\n"
        << "mov.u32 block, %ctaid.x;\nmad.lo.u32 word, block, 32, word;\n"
        << "ld.param.u64 trial, [trials];\ncvta.to.global.u64 trial, trial;\n"
        << "mad.wide.u32 trial, word, " << sizeof(Trial) << ", trial;\n"
        << "add.u64 cell, trial, " << offsetof(Trial, cell) << ";\n";
    for (std::size_t index = 0; index < instruction.operand_types.size(); ++index) {
        ptx << load_operand(instruction.operand_types[index], index);
    }
    int operands = 0;
    const auto register_of = [&](bool is_result, const std::string&) {
        return is_result ? "out" : "in" + std::to_string(operands++);
    };
    ptx << map_placeholders(instruction.text, register_of) << ";\n"
        << store_result(instruction.result_type) << "ret;\n}\n";
    return ptx.str();
}

} // namespace

std::vector<InstructionCase> read_instruction_table(std::istream& table) {
    std::vector<InstructionCase> cases;
    std::map<char, Texts> types;
    for (std::string line; std::getline(table, line);) {
        if (line.size() > 1 && line[1] == ':') {
            std::istringstream words(line.substr(2));
            types[line[0]] = {std::istream_iterator<std::string>(words), {}};
        } else if (!line.empty() && line[0] != '#') {
            for (const std::string& text : expand_line(line, types)) {
                cases.push_back(case_of(text));
            }
        }
    }
    return cases;
}

std::vector<Trial> trials_of(const InstructionCase& instruction) {
    constexpr std::array<std::size_t, 4> values_per_operand{192, 20, 9, 6};
    const std::size_t operands = instruction.operand_types.size();
    std::vector<Trial> trials(1);
    for (std::size_t operand = 0; operand < operands; ++operand) {
        std::vector<std::uint64_t> values = edge_values(instruction.operand_types[operand]);
        values.resize(std::min(values.size(), values_per_operand.at(operands - 1)));
        std::vector<Trial> wider;
        for (const std::uint64_t value : values) {
            for (Trial trial : trials) {
                trial.operands[operand] = value;
                wider.push_back(trial);
            }
        }
        trials = std::move(wider);
    }
    for (std::size_t index = 0; trials.size() % 32 != 0; ++index) {
        trials.push_back(trials[index]);
    }
    return trials;
}

std::string kernel_name(std::size_t index) {
    return "case_" + std::to_string(index);
}

std::string module_of(const std::vector<InstructionCase>& cases) {
    std::string ptx = ".version 8.1\n.target sm_90\n.address_size 64\n";
    for (std::size_t index = 0; index < cases.size(); ++index) {
        ptx += kernel_of(cases[index], kernel_name(index));
    }
    return ptx;
}

} // namespace warpglass::proof

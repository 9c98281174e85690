#include "core/ptx/sites.h"

#include <algorithm>

namespace warpglass::ptx {
namespace {

// From .file numbers to indices of the learner's files.
using LearnerFiles = std::map<std::uint32_t, std::uint32_t>;

LearnerFiles learner_files(const Module& module, std::span<const std::string> source_paths) {
    LearnerFiles files;
    for (const auto& [number, path] : module.files) {
        const auto found = std::find(source_paths.begin(), source_paths.end(), path);
        if (found != source_paths.end()) {
            files[number] = static_cast<std::uint32_t>(found - source_paths.begin());
        }
    }
    return files;
}

events::Site stated_site(const Module& module, const Instruction& instruction,
                         const LearnerFiles& files) {
    events::Site site{.id = instruction.id, .in_library = true};
    for (auto at = instruction.location; at != no_index; at = module.locations[at].inlined_at) {
        const auto file = files.find(module.locations[at].file);
        if (file != files.end()) {
            site.in_library = at != instruction.location;
            site.line = {file->second, module.locations[at].line};
            break;
        }
    }
    return site;
}

void note_reads(const Operand& operand, SourceLine line, std::vector<SourceLine>& next_read) {
    if (operand.kind == Operand::Kind::reg) {
        next_read[operand.index] = line;
    }
    for (const Operand& part : operand.parts) {
        note_reads(part, line, next_read);
    }
}

// What was hoisted out of several lines belongs to the first of them that uses its result.
void borrow_lines_of_readers(const Function& function, std::vector<events::Site>& sites) {
    std::vector<SourceLine> next_read(function.registers.size());
    for (std::size_t i = sites.size(); i-- > 0;) {
        const Instruction& instruction = function.instructions[i];
        const bool writes = instruction.has_destination();
        if (!sites[i].line.known() && writes) {
            const Operand& whole = instruction.operands.front();
            const Operand& result = whole.parts.empty() ? whole : whole.parts.front();
            if (result.kind == Operand::Kind::reg) {
                sites[i].line = next_read[result.index];
            }
        }
        if (sites[i].line.known()) {
            for (std::size_t k = writes ? 1 : 0; k < instruction.operands.size(); ++k) {
                note_reads(instruction.operands[k], sites[i].line, next_read);
            }
        }
    }
}

// What was sunk out of several lines belongs to the last of them.
void borrow_lines_of_neighbours(std::vector<events::Site>& sites) {
    const auto first = std::find_if(sites.begin(), sites.end(),
                                    [](const events::Site& site) { return site.line.known(); });
    SourceLine last = first != sites.end() ? first->line : SourceLine{};
    for (events::Site& site : sites) {
        last = site.line.known() ? site.line : last;
        site.line = last;
    }
}

} // namespace

std::vector<events::Site> sites_of(const Module& module, const Function& function,
                                   std::span<const std::string> source_paths) {
    const LearnerFiles files = learner_files(module, source_paths);
    std::vector<events::Site> sites;
    sites.reserve(function.instructions.size());
    for (const Instruction& instruction : function.instructions) {
        sites.push_back(stated_site(module, instruction, files));
    }
    borrow_lines_of_readers(function, sites);
    borrow_lines_of_neighbours(sites);
    return sites;
}

} // namespace warpglass::ptx

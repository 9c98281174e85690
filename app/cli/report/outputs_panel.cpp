#include "app/cli/report/panels.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

namespace warpglass::report {
namespace {

constexpr std::size_t most_value_rows = 7;
constexpr std::size_t widest_value = 32;

using Cells = std::array<std::string, 3>;

std::string cell_text(const Output& output, const Values& values,
                      const std::vector<std::string>& lines, std::uint64_t index) {
    if (index >= (output.is_text ? lines.size() : values.size())) {
        return "(none)";
    }
    if (output.is_text) {
        return shortened(lines[index], widest_value);
    }
    return output.hexadecimal && !is_floating(values.type)
               ? fmt::format("0x{:x}", values.bits(index))
               : values.text(index);
}

Cells cells_at(const Output& output, std::uint64_t index) {
    return {output.is_text ? fmt::format("line {}", index + 1) : fmt::format("[{}]", index),
            cell_text(output, output.actual, output.actual_lines, index),
            cell_text(output, output.expected, output.expected_lines, index)};
}

std::string output_heading(const Output& output, const Terminal& terminal) {
    const std::size_t wrong = output.wrong_indices.size();
    const std::string tally =
        wrong > 0 ? terminal.styled(fmt::format("{} of {} wrong", wrong, output.count), Style::bad)
                  : terminal.styled(fmt::format("{0} of {0} right", output.count), Style::good);
    return terminal.styled(shortened(output.name, widest_value), Style::strong) + "  " + tally;
}

void add_output(Panel& panel, const Output& output, const Terminal& terminal) {
    const std::vector<std::uint64_t>& wrong = output.wrong_indices;
    const auto rows =
        rows_to_show(output.count, wrong.empty() ? 0 : wrong.front(), most_value_rows);
    const Cells titles{"", "actual", "expected"};
    std::array<std::size_t, 3> widths{0, titles[1].size(), titles[2].size()};
    for (const std::uint64_t row : rows) {
        std::ranges::transform(cells_at(output, row), widths, widths.begin(),
                               [](const std::string& cell, std::size_t most) {
                                   return std::max(width_of(cell), most);
                               });
    }
    const auto aligned = [&](const Cells& cells) {
        std::string line = padded(cells[0], widths[0]);
        for (const std::size_t column : {1, 2}) {
            const std::string gap(widths.at(column) - width_of(cells.at(column)), ' ');
            line += "  " + (output.is_text ? cells.at(column) + gap : gap + cells.at(column));
        }
        return line;
    };
    panel.push_back(output_heading(output, terminal));
    if (!rows.empty()) {
        panel.push_back(terminal.styled(aligned(titles), Style::faint));
    }
    std::uint64_t next = 0;
    for (const std::uint64_t row : rows) {
        if (std::exchange(next, row + 1) != row) {
            panel.push_back(terminal.styled("  ⋮", Style::faint));
        }
        const bool is_wrong = std::ranges::binary_search(wrong, row);
        panel.push_back(
            terminal.styled(aligned(cells_at(output, row))) + "  " +
            (is_wrong ? terminal.styled("✕", Style::bad) : terminal.styled("✓", Style::good)));
    }
}

} // namespace

Panel outputs_panel(const Recording& recording, const Terminal& terminal) {
    Panel panel;
    for (const Output& output : recording.outputs) {
        if (!panel.empty()) {
            panel.emplace_back();
        }
        add_output(panel, output, terminal);
    }
    return panel;
}

} // namespace warpglass::report

#include "core/compile/resource_report.h"

#include <cstdlib>
#include <optional>
#include <sstream>

namespace warpglass::compile {
namespace {

// The 128 of "…, 128 bytes smem", given " bytes smem".
std::optional<std::uint64_t> number_before(const std::string& line, const char* unit) {
    const std::size_t end = line.find(unit);
    if (end == std::string::npos || end == 0) {
        return std::nullopt;
    }
    return std::strtoull(line.c_str() + line.rfind(' ', end - 1) + 1, nullptr, 10);
}

std::optional<std::string> name_after(const std::string& line, const std::string& marker) {
    const std::size_t at = line.find(marker);
    if (at == std::string::npos) {
        return std::nullopt;
    }
    const std::size_t start = at + marker.size();
    return line.substr(start, line.find('\'', start) - start);
}

} // namespace

ResourceReport read_resource_report(const std::string& compiler_output) {
    ResourceReport report;
    KernelResources* kernel = nullptr;
    std::istringstream lines(compiler_output);
    for (std::string line; std::getline(lines, line);) {
        const bool is_frame_line = line.starts_with("    ") && line.ends_with(" bytes spill loads");
        if (!line.starts_with("ptxas info") && !line.starts_with("nvlink info") && !is_frame_line) {
            report.rest += line + "\n";
            continue;
        }
        // The linker comes later, and knows more: it counts the functions that a kernel calls.
        auto name = name_after(line, "Compiling entry function '");
        name = name ? name : name_after(line, "Function properties for '");
        if (name) {
            kernel = &report.kernels[*name];
        } else if (kernel != nullptr) {
            kernel->local_bytes =
                number_before(line, is_frame_line ? " bytes stack frame" : " stack,")
                    .value_or(kernel->local_bytes);
            if (const auto registers = number_before(line, " registers")) {
                kernel->registers = static_cast<std::uint32_t>(*registers);
                // Only ptxas leaves out the shared memory that the system keeps for itself.
                if (line.starts_with("ptxas")) {
                    kernel->static_shared_bytes = number_before(line, " bytes smem").value_or(0);
                }
                kernel = nullptr;
            }
        }
    }
    return report;
}

} // namespace warpglass::compile

#include "core/compile/build.h"

#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/compile/cache.h"
#include "core/compile/debug_info.h"
#include "core/compile/nvcc.h"
#include "core/compile/resource_report.h"
#include "core/compile/workspace.h"
#include "core/confine/readable.h"
#include "core/ptx/parser.h"
#include "core/recording/wire.h"
#include "core/source/parameters.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>
#include <iterator>
#include <numeric>

namespace warpglass::compile {
namespace fs = std::filesystem;
namespace {

// Raise it when the flags, or what is kept of a build, change.
constexpr const char* build_recipe = "program 3";
constexpr const char* manifest_name = "build";
constexpr std::uint64_t most_source_bytes = std::uint64_t{16} << 20U;
constexpr std::size_t most_source_files = 2000;

bool mentions(const source::Program& program, std::string_view text) {
    return std::ranges::any_of(program.files, [&](const SourceFile& file) {
        return file.text.find(text) != std::string::npos;
    });
}

CacheKey key_of(const Toolkit& toolkit, const source::Program& program,
                const BuildOptions& options) {
    std::vector<TextEdit> masks;
    for (const source::Parameter& parameter : source::find_parameters(program.files)) {
        if (parameter.live) {
            masks.push_back({parameter.line.file, parameter.offset, parameter.length, "\x01"});
        }
    }
    std::vector<SourceFile> files = program.files;
    apply_edits(files, masks);

    CacheKey key;
    key.add(build_recipe)
        .add(toolkit.identity)
        .add(wire::encode(files))
        .add(wire::encode(program.defines));
    key.add(fmt::format("{} {} {}", options.architecture, static_cast<int>(options.kind),
                        options.sanitize));
    for (const fs::path& include : program.include_folders) {
        key.add(fs::absolute(include).string());
    }
    return key;
}

std::vector<std::string> command_for(const Toolkit& toolkit, const source::Program& program,
                                     const Workspace& workspace, const Build& plan,
                                     bool device_lambdas) {
    std::vector<std::string> command = nvcc_command(toolkit);
    const auto add = [&](const std::vector<std::string>& more) {
        command.insert(command.end(), more.begin(), more.end());
    };
    add({fmt::format("-arch=sm_{}", plan.options.architecture), "-Wno-deprecated-gpu-targets",
         "-cudart=shared", "-g", plan.options.kind == BuildKind::as_written ? "-G" : "-lineinfo",
         "--keep", "--keep-dir=warpglass_keep", "-Xptxas=-v"});
    if (device_lambdas) { // it brings in headers that add half to a small program's compile
        add({"--extended-lambda"});
    }
    add(plan.relocatable ? std::vector<std::string>{"-rdc=true", "-Xnvlink=-v"}
                         : std::vector<std::string>{"--no-device-link"});
    if (plan.options.sanitize) {
        add({"-Xcompiler=-fsanitize=address", "-Xcompiler=-fsanitize-recover=address"});
    }
    add(workspace.options());
    add(workspace.units());
    add(library_options(program));
    add({"-o", "warpglass_program"});
    return command;
}

// Names the learner's files in a way that does not depend on where they were compiled.
std::string with_stable_paths(const std::string& ptx, const Workspace& workspace) {
    std::string result;
    std::size_t copied = 0;
    for (auto at = ptx.find("\t.file\t"); at != std::string::npos;
         at = ptx.find("\t.file\t", at + 1)) {
        const std::size_t open = ptx.find('"', at) + 1;
        const std::size_t close = ptx.find('"', open);
        if (const auto file = workspace.file_at(ptx.substr(open, close - open))) {
            result.append(ptx, copied, open - copied).append(ptx_source_path(*file));
            copied = close;
        }
    }
    return result.append(ptx, copied);
}

void describe_kernels(const ptx::Module& module, Build& result) {
    for (const ptx::Function& function : module.functions) {
        if (!function.is_kernel || !function.has_body) {
            continue;
        }
        const std::string symbol(function.name);
        std::vector<std::uint64_t> sizes;
        sizes.reserve(function.parameter_count);
        for (std::uint32_t i = 0; i < function.parameter_count; ++i) {
            sizes.push_back(function.parameter(i).bytes);
        }
        result.parameter_bytes[symbol] = sizes;
        if (const auto bound = function.directives.find("maxntid");
            bound != function.directives.end()) {
            result.resources[symbol].launch_bound = static_cast<std::uint32_t>(std::accumulate(
                bound->second.begin(), bound->second.end(), std::uint64_t{1}, std::multiplies{}));
        }
    }
}

// The source is only a first guess at whether device code needs linking.
bool asks_for_device_link(const std::string& output) {
    return output.find("requires separate compilation") != std::string::npos ||
           output.find("Unresolved extern function") != std::string::npos ||
           output.find("only allowed on the compute_35") != std::string::npos;
}

// The workspace has the headers that are named by relative paths. These are for absolute ones.
std::vector<fs::path> readable_for(const Toolkit& toolkit, const source::Program& program) {
    std::vector<fs::path> readable = toolkit.software();
    std::ranges::copy(confine::linked_system_headers(), std::back_inserter(readable));
    readable.insert(readable.end(), program.include_folders.begin(), program.include_folders.end());
    if (!program.folder.empty()) {
        std::ranges::copy(confine::readable_parts(program.folder), std::back_inserter(readable));
    }
    return readable;
}

void require_modest_size(const source::Program& program) {
    std::uint64_t bytes = 0;
    for (const SourceFile& file : program.files) {
        bytes += file.text.size();
    }
    if (bytes > most_source_bytes || program.files.size() > most_source_files) {
        throw PastLimit(
            fmt::format("The source is too large: a program may have {} MiB, in up to {} files.",
                        most_source_bytes >> 20U, most_source_files));
    }
}

// Fills in `result`, and leaves the executable in `entry`.
bool compile_into(const fs::path& entry, const Toolkit& toolkit, const source::Program& program,
                  Build& result, const std::stop_token& stop) {
    const Workspace workspace(program);
    const fs::path kept = workspace.folder() / "warpglass_keep";
    fs::create_directory(kept);
    const auto cuda_units = std::ranges::count_if(
        workspace.units(), [](const std::string& unit) { return unit.ends_with(".cu"); });
    result.relocatable = cuda_units > 1 || source::launches_from_device(program.files);
    const std::vector<fs::path> readable = readable_for(toolkit, program);
    bool device_lambdas = source::annotates_lambdas(program.files);
    const auto run_nvcc = [&] {
        return run_tool(command_for(toolkit, program, workspace, result, device_lambdas),
                        workspace.folder(), readable, stop);
    };
    ToolResult nvcc = run_nvcc();
    if (!nvcc.succeeded && !device_lambdas &&
        nvcc.output.find("extended-lambda") != std::string::npos) {
        device_lambdas = true;
        nvcc = run_nvcc();
    }
    if (!nvcc.succeeded && !result.relocatable && asks_for_device_link(nvcc.output)) {
        result.relocatable = true;
        nvcc = run_nvcc();
    }
    ResourceReport report = read_resource_report(nvcc.output);
    result.output = valid_utf8(workspace.in_learners_terms(report.rest));
    if (!nvcc.succeeded) {
        return false;
    }
    result.resources = std::move(report.kernels);
    for (const fs::path unit : workspace.units()) {
        if (unit.extension() == ".cu") {
            const std::string ptx = read_file(kept / (unit.stem().string() + ".ptx"));
            result.ptx.push_back(with_stable_paths(ptx, workspace));
            describe_kernels(ptx::parse(ptx), result);
        }
    }
    result.host = read_host_map(workspace.folder() / "warpglass_program", workspace);
    keep_program(workspace.folder() / "warpglass_program", entry / "program");
    write_file(entry / manifest_name, wire::encode(result));
    return true;
}

} // namespace

// A library is linked when the call that starts it appears: headers such as cuda.h and curand.h
// are often included out of habit, and not every toolkit has their libraries.
std::vector<std::string> library_options(const source::Program& program) {
    static constexpr std::array<std::pair<std::string_view, std::string_view>, 10> libraries{{
        {"cuInit", "-lcuda"},
        {"cublasCreate", "-lcublas"},
        {"cublasLtCreate", "-lcublasLt"},
        {"cufftPlan", "-lcufft"},
        {"cufftCreate", "-lcufft"},
        {"curandCreateGenerator", "-lcurand"},
        {"cusolverDnCreate", "-lcusolver"},
        {"cusparseCreate", "-lcusparse"},
        {"nvrtcCreateProgram", "-lnvrtc"},
        {"omp.h", "-Xcompiler=-fopenmp"},
    }};
    std::vector<std::string> options{"-Xlinker=--as-needed"};
    for (const auto& [sign, option] : libraries) {
        if (mentions(program, sign)) {
            options.emplace_back(option);
        }
    }
    return options;
}

Build build(const Toolkit& toolkit, const source::Program& program, const BuildOptions& options,
            const std::stop_token& stop) {
    if (!toolkit.accepts_host()) {
        throw Unavailable(host_compiler_advice(toolkit));
    }
    if (source::files_to_compile(program.files).empty()) {
        throw InputError("there is no .cu file to compile");
    }
    require_modest_size(program);
    Build attempt{.options = options};
    const auto entry = cached(key_of(toolkit, program, options), [&](const fs::path& folder) {
        return compile_into(folder, toolkit, program, attempt, stop);
    });
    if (!entry) {
        return attempt;
    }
    auto result = wire::decode<Build>(read_file(entry->folder / manifest_name));
    result.options = options;
    result.folder = entry->folder;
    result.in_use = entry->in_use;
    return result;
}

} // namespace warpglass::compile

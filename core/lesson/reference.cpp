#include "core/lesson/reference.h"

#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/base/process.h"
#include "core/compile/cache.h"
#include "core/compile/toolkit.h"

#include <fmt/format.h>

#include <cstring>
#include <fstream>

namespace warpglass::lesson {
namespace fs = std::filesystem;
namespace {

constexpr ProcessLimits reference_limits{.time = std::chrono::seconds(30),
                                         .memory_bytes = std::uint64_t{2} << 30U};

std::optional<fs::path> build_reference(const SourceFile& reference, const std::stop_token& stop) {
    static const compile::HostCompiler compiler = compile::find_toolkit().host;
    const std::string header = read_file(resource_folder() / "reference/reference.h");
    // No contraction, so that every machine expects the same floats.
    const std::vector<std::string> arguments{compiler.program,    "-std=c++17",   "-O2",
                                             "-ffp-contract=off", reference.name, "-o",
                                             "reference"};
    compile::CacheKey key;
    key.add(fmt::format("{}", fmt::join(arguments, " ")));
    key.add(compiler.identity).add(header).add(reference.text);
    ProcessResult built;
    const auto entry = compile::cached(key, [&](const fs::path& folder) {
        write_file(folder / "reference.h", header);
        write_file(folder / reference.name, reference.text);
        built = run_process({arguments, folder}, {}, stop);
        return built.succeeded();
    });
    if (entry) {
        return *entry / "reference";
    }
    if (stop.stop_requested()) {
        return std::nullopt;
    }
    throw InputError(
        fmt::format("the lesson's {} does not compile:\n{}", reference.name, built.errors));
}

std::string how_it_failed(const ProcessResult& result) {
    switch (result.end) {
    case ProcessResult::End::exited:
        return result.errors.empty()
                   ? fmt::format("it ended with status {}", result.code)
                   : result.errors.substr(0, result.errors.find_last_not_of('\n') + 1);
    case ProcessResult::End::signalled:
        return strsignal(-result.code);
    case ProcessResult::End::memory_limit:
        return "it took too much memory";
    case ProcessResult::End::output_limit:
        return "it printed too much";
    default:
        return "it took too long";
    }
}

// For each buffer: a line with its name, a line with its type, a line with its size, its bytes.
std::map<std::string, Values> read_buffers(const fs::path& path) {
    std::map<std::string, Values> buffers;
    std::ifstream file(path, std::ios::binary);
    std::string name;
    std::string type;
    std::uint64_t bytes = 0;
    while (std::getline(file, name) && std::getline(file, type) && (file >> bytes).ignore()) {
        const auto scalar = scalar_named(type);
        if (!scalar || bytes > fs::file_size(path)) {
            break;
        }
        Values& values = buffers[name] = {*scalar, Bytes(bytes)};
        file.read(reinterpret_cast<char*>(values.bytes.data()),
                  static_cast<std::streamsize>(bytes));
    }
    return buffers;
}

} // namespace

std::optional<ReferenceResult> run_reference(const SourceFile& reference,
                                             const std::vector<Setting>& settings,
                                             const std::stop_token& stop) {
    const auto program = build_reference(reference, stop);
    if (!program) {
        return std::nullopt;
    }
    std::vector<std::string> values;
    values.reserve(settings.size());
    for (const Setting& setting : settings) {
        values.push_back(setting.name + "=" + setting.value);
    }
    const TemporaryFolder scratch;
    Command command{{program->string()}, scratch.path()};
    command.arguments.insert(command.arguments.end(), values.begin(), values.end());
    ProcessResult result = run_process(command, reference_limits, stop);
    if (result.end == ProcessResult::End::stopped) {
        return std::nullopt;
    }
    if (!result.succeeded()) {
        throw InputError(fmt::format("the lesson's {} gives no expected values for {}: {}",
                                     reference.name, fmt::join(values, ", "),
                                     how_it_failed(result)));
    }
    return ReferenceResult{read_buffers(scratch.path() / "buffers"), std::move(result.output)};
}

} // namespace warpglass::lesson

#include "core/lesson/reference.h"

#include "core/base/errors.h"
#include "core/base/files.h"
#include "core/base/process.h"
#include "core/compile/cache.h"
#include "core/compile/nvcc.h"
#include "core/confine/confine.h"
#include "core/confine/readable.h"
#include "core/confine/scratch.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <fstream>

namespace warpglass::lesson {
namespace fs = std::filesystem;
namespace {

constexpr const char* reference_name = "reference.cpp";
constexpr ProcessLimits reference_limits{.time = std::chrono::seconds(30),
                                         .memory_bytes = std::uint64_t{2} << 30U};
constexpr confine::Usage reference_room{.files = 1000, .bytes = std::uint64_t{1} << 30U};

const compile::HostCompiler& reference_compiler() {
    static const compile::HostCompiler compiler = compile::find_host_compiler();
    return compiler;
}

std::optional<compile::CacheEntry> build_reference(const source::Program& reference,
                                                   const std::stop_token& stop) {
    const compile::HostCompiler& compiler = reference_compiler();
    const std::string header = read_file(resource_folder() / "reference/reference.h");
    // No contraction, so that every machine expects the same floats.
    const std::vector<std::string> arguments{
        compiler.program, "-std=c++17", "-O2",      "-ffp-contract=off", "-I.",
        reference_name,   "-o",         "reference"};
    compile::CacheKey key;
    key.add(fmt::format("{}", fmt::join(arguments, " ")));
    key.add("reference 2").add(compiler.identity).add(header);
    for (const SourceFile& file : reference.files) {
        key.add(file.name).add(file.text);
    }
    compile::ToolResult built;
    auto entry = compile::cached(key, [&](const fs::path& folder) {
        const TemporaryFolder sources;
        const fs::path lesson = sources.path() / "lesson"; // the pack's headers are one folder up
        write_file(lesson / "reference.h", header);
        for (const SourceFile& file : reference.files) {
            write_file((lesson / file.name).lexically_normal(), file.text);
        }
        std::vector<fs::path> readable = compiler.software();
        std::ranges::copy(confine::linked_system_headers(), std::back_inserter(readable));
        readable.push_back(sources.path());
        built = compile::run_tool(arguments, lesson, readable, stop);
        if (built.succeeded) {
            compile::keep_program(lesson / "reference", folder / "program");
        }
        return built.succeeded;
    });
    if (entry) {
        return entry;
    }
    if (stop.stop_requested()) {
        return std::nullopt;
    }
    throw InputError(
        fmt::format("the lesson's {} does not compile:\n{}", reference_name, built.output));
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
    case ProcessResult::End::process_limit:
        return "it started too many processes or threads";
    case ProcessResult::End::file_limit:
        return "it wrote too much";
    default:
        return "it took too long";
    }
}

// For each buffer: a line each with its role, name, type and size, then its bytes.
ReferenceResult read_result(const fs::path& path, std::string printed) {
    ReferenceResult result{.printed = std::move(printed)};
    std::ifstream file(path, std::ios::binary);
    std::string role;
    std::string name;
    std::string type;
    std::uint64_t bytes = 0;
    while (std::getline(file, role) && std::getline(file, name) && std::getline(file, type) &&
           (file >> bytes).ignore()) {
        const auto scalar = scalar_named(type);
        if (!scalar || bytes > fs::file_size(path)) {
            break;
        }
        Values& values =
            (role == "input" ? result.inputs : result.buffers)[name] = {*scalar, Bytes(bytes)};
        file.read(reinterpret_cast<char*>(values.bytes.data()),
                  static_cast<std::streamsize>(bytes));
    }
    return result;
}

} // namespace

std::optional<ReferenceResult> run_reference(const source::Program& reference,
                                             const std::vector<Setting>& settings,
                                             const std::stop_token& stop) {
    const auto built = build_reference(reference, stop);
    if (!built) {
        return std::nullopt;
    }
    std::vector<std::string> values;
    values.reserve(settings.size());
    for (const Setting& setting : settings) {
        values.push_back(setting.name + "=" + setting.value);
    }
    const TemporaryFolder scratch;
    Command command{{built->folder / "program"}, scratch.path()};
    command.arguments.insert(command.arguments.end(), values.begin(), values.end());
    confine::Rights rights{reference_compiler().software(), {scratch.path()}};
    rights.read.push_back(built->folder);
    const auto wrote_too_much = [&] {
        return confine::usage_of(scratch.path()).exceeds(reference_room);
    };
    ProcessResult result = Process(confine::confined(command, rights))
                               .wait(reference_limits, stop, {.wrote_too_much = wrote_too_much});
    result.end = wrote_too_much() ? ProcessResult::End::file_limit : result.end;
    if (result.end == ProcessResult::End::stopped) {
        return std::nullopt;
    }
    if (!result.succeeded()) {
        throw InputError(fmt::format("the lesson's {} gives no expected values for {}: {}",
                                     reference_name, fmt::join(values, ", "),
                                     how_it_failed(result)));
    }
    return read_result(scratch.path() / "buffers", std::move(result.output));
}

} // namespace warpglass::lesson

// Measures the simulator's speed, as ratios within one run. docs/simulator.md explains each figure.
// Usage: warpglass-bench [peers] [scaling] [latency]; all three if none is named.
#include "core/base/files.h"
#include "core/base/process.h"
#include "core/lesson/library.h"
#include "core/lesson/request.h"
#include "core/run/runner.h"
#include "core/source/parameters.h"
#include "tests/bench/workloads.h"

#include <fmt/format.h>
#include <sched.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warpglass::bench {
namespace {

using Clock = std::chrono::steady_clock;

const std::filesystem::path bench_folder = WARPGLASS_BENCH_FOLDER;

double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values.at(values.size() / 2);
}

double median_seconds(int repeats, const std::function<void()>& work) {
    std::vector<double> times;
    for (int repeat = 0; repeat < repeats; ++repeat) {
        const Clock::time_point start = Clock::now();
        work();
        times.push_back(seconds_since(start));
    }
    return median(times);
}

void run_tool(const Command& command) {
    const ProcessResult result = run_process(command);
    if (!result.succeeded()) {
        throw std::runtime_error(command.arguments.front() + " failed: " + result.errors);
    }
}

// A run that stops early or skips a check would flatter the figures.
void run_fully(run::Runner& runner, const run::Request& request) {
    const Recording recording = runner.run(request);
    if (recording.status != Status::finished || recording.exit_code != 0) {
        throw std::runtime_error("a run did not finish: " + recording.status_detail +
                                 recording.compiler_output);
    }
    if (!recording.gaps.empty()) {
        throw std::runtime_error("a run was only partly checked: " + recording.gaps.front());
    }
}

double simulator_seconds(run::Runner& runner, const std::string& kernel, int size,
                         int repeats = 5) {
    run::Request request{.program = source::load_program({bench_folder / "kernels.cu"}),
                         .engine = Engine::sim};
    request.program.arguments = {kernel, std::to_string(size)};
    return median_seconds(repeats, [&] { run_fully(runner, request); });
}

double oclgrind_seconds(const Workload& work, int size) {
    const TemporaryFolder folder;
    const std::filesystem::path file = folder.path() / "work.sim";
    const std::string shape = work.rank == 1 ? fmt::format("{} 1 1\n256 1 1", size)
                                             : fmt::format("{0} {0} 1\n16 16 1", size);
    write_file(file, fmt::format("kernels.cl\n{}\n{}\n{}", work.kernel, shape,
                                 work.opencl_arguments(size)));
    return median_seconds(1, [&] {
        run_tool({{"oclgrind-kernel", "--data-races", "--uninitialized", file}, bench_folder});
    });
}

double plain_seconds(const Workload& work) {
    std::vector<float> in(work.threads());
    std::vector<float> out(in.size());
    std::iota(in.begin(), in.end(), 0.0F);
    return median_seconds(9, [&] { work.plain_loop(work.size, in.data(), out.data()); });
}

// On each side, the time of one block stands for what does not grow: starting, and compiling.
void compare_with_peers(run::Runner& runner) {
    fmt::print("| kernel | size | Oclgrind, s | ours, ms | ratio | with start-up, ms | ratio | "
               "plain C++, ms | times slower |\n|---|---|---|---|---|---|---|---|---|\n");
    const std::vector<Workload> all = workloads();
    double net_product = 1;
    double whole_product = 1;
    for (const Workload& work : all) {
        const double theirs =
            oclgrind_seconds(work, work.size) - oclgrind_seconds(work, work.one_block());
        const double start_up = simulator_seconds(runner, work.kernel, work.one_block());
        const double whole = simulator_seconds(runner, work.kernel, work.size);
        const double net = whole - start_up;
        const double plain = plain_seconds(work);
        fmt::print("| {} | {} | {:.1f} | {:.1f} | {:.0f} | {:.1f} | {:.0f} | {:.2f} | {:.0f} |\n",
                   work.kernel, work.size, theirs, net * 1e3, theirs / net, whole * 1e3,
                   theirs / whole, plain * 1e3, net / plain);
        net_product *= theirs / net;
        whole_product *= theirs / whole;
    }
    const double root = 1.0 / static_cast<double>(all.size());
    fmt::print("| geometric mean | | | | {:.0f} | | {:.0f} | | |\n\n", std::pow(net_product, root),
               std::pow(whole_product, root));
}

// While it lives, this thread and the processes that it starts keep to some of the cores.
class CoreLimit {
public:
    explicit CoreLimit(int cores) {
        ::sched_getaffinity(0, sizeof before_, &before_);
        cpu_set_t chosen{};
        for (int core = 0; core < CPU_SETSIZE && CPU_COUNT(&chosen) < cores; ++core) {
            if (CPU_ISSET(core, &before_)) {
                CPU_SET(core, &chosen);
            }
        }
        ::sched_setaffinity(0, sizeof chosen, &chosen);
    }
    ~CoreLimit() { ::sched_setaffinity(0, sizeof before_, &before_); }
    CoreLimit(const CoreLimit&) = delete;
    CoreLimit& operator=(const CoreLimit&) = delete;

private:
    cpu_set_t before_{};
};

lesson::Lesson lesson_named(const std::string& id) {
    return lesson::find_lesson(lesson::load_library(), id).value();
}

void measure_largest_lesson(run::Runner& runner) {
    const lesson::Lesson nested = lesson_named("nested-launches");
    run::Request request = lesson::make_request(
        nested,
        lesson::solution_files(nested, lesson::preset_named(nested, "As reported").settings));
    request.engine = Engine::sim;
    request.limits.memory_bytes = 2'000'000'000;
    const Clock::time_point start = Clock::now();
    const Recording recording = runner.run(request);
    fmt::print("268 million threads within 2 GB: {} {} in {:.1f} s, {} checked\n\n",
               name_of(recording.status), recording.status_detail, seconds_since(start),
               recording.gaps.empty() ? "all" : "partly");
}

void measure_scaling(run::Runner& runner) {
    const auto on_cores = [&](int cores, const std::string& kernel, int size) {
        const CoreLimit limit(cores);
        return simulator_seconds(runner, kernel, size, 3);
    };
    for (const auto& [kernel, size] :
         {std::pair{"matrix_product", 384}, std::pair{"mandelbrot", 1536}}) {
        const double one = on_cores(1, kernel, size);
        fmt::print("Two cores against one, {} {}: {:.2f} times as fast\n", kernel, size,
                   one / on_cores(2, kernel, size));
    }
    for (const char* kernel : {"square", "reduction"}) {
        const double start_up = simulator_seconds(runner, kernel, 256);
        const double small = simulator_seconds(runner, kernel, 1 << 19) - start_up;
        const double large = simulator_seconds(runner, kernel, 10 << 19, 3) - start_up;
        fmt::print("Ten times the threads, {}: {:.1f} times the time\n", kernel, large / small);
    }
    measure_largest_lesson(runner);
}

struct Latencies {
    std::vector<double> first_picture;
    std::vector<double> every_check;

    void measure(run::Runner& runner, const lesson::Lesson& lesson,
                 const std::vector<SourceFile>& files) {
        const Clock::time_point start = Clock::now();
        run::Request request = lesson::make_request(lesson, files);
        request.engine = Engine::sim;
        std::optional<double> first;
        const auto on_first_picture = [&](const Recording&) { first = seconds_since(start); };
        const Recording recording = runner.run(request, {}, {.on_first_picture = on_first_picture});
        if (recording.status != Status::finished) {
            throw std::runtime_error("the lesson did not finish: " + recording.status_detail);
        }
        every_check.push_back(seconds_since(start));
        first_picture.push_back(first.value_or(every_check.back()));
    }
};

void measure_latency(run::Runner& runner) {
    const lesson::Lesson lesson = lesson_named("dim3-typo");
    std::vector<SourceFile> files = lesson.start.files;
    const TemporaryFolder folder;
    write_file(folder.path() / "plain.cu", files.front().text);
    const double nvcc = median_seconds(3, [&] {
        run_tool({{WARPGLASS_NVCC, "plain.cu"}, folder.path()});
    });
    Latencies().measure(runner, lesson, files);

    Latencies parameter;
    for (int n = 21; n < 26; ++n) {
        source::set_parameter(files, "n", std::to_string(n));
        parameter.measure(runner, lesson, files);
    }
    Latencies edit;
    for (int round = 0; round < 3; ++round) {
        // The time makes it a text that no cache has seen.
        files.front().text +=
            fmt::format("__global__ void edit_{}() {{}}\n",
                        std::chrono::system_clock::now().time_since_epoch().count());
        edit.measure(runner, lesson, files);
    }
    fmt::print(
        "T, plain nvcc: {:.2f} s\nA parameter change, to the picture: {:.3f} T\n"
        "A code edit, to the first picture: {:.2f} T\nA code edit, to every check: {:.2f} T\n",
        nvcc, median(parameter.first_picture) / nvcc, median(edit.first_picture) / nvcc,
        median(edit.every_check) / nvcc);
}

int run_parts(std::vector<std::string> names) {
    const std::map<std::string, void (*)(run::Runner&)> parts{
        {"peers", compare_with_peers}, {"scaling", measure_scaling}, {"latency", measure_latency}};
    if (names.empty()) {
        names = {"peers", "scaling", "latency"};
    }
    if (!std::all_of(names.begin(), names.end(),
                     [&](const auto& name) { return parts.contains(name); })) {
        fmt::print(stderr, "usage: warpglass-bench [peers] [scaling] [latency]\n");
        return 2;
    }
    run::Runner runner;
    for (const std::string& name : names) {
        parts.at(name)(runner);
    }
    return 0;
}

} // namespace
} // namespace warpglass::bench

int main(int count, char** arguments) {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    spdlog::set_level(spdlog::level::warn);
    try {
        return warpglass::bench::run_parts({arguments + 1, arguments + count});
    } catch (const std::exception& error) {
        fmt::print(stderr, "warpglass-bench: {}\n", error.what());
        return 1;
    }
}

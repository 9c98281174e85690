// Measures the simulator's speed, as ratios within one run. docs/simulator.md explains each figure.
// Usage: warpglass-bench [peers] [scaling] [latency] [gpu]; all of them if none is named.
#include "core/base/files.h"
#include "core/lesson/request.h"
#include "core/source/parameters.h"
#include "tests/bench/on_gpu.h"
#include "tests/bench/timing.h"
#include "tests/bench/workloads.h"

#include <fmt/format.h>
#include <sched.h>
#include <spdlog/cfg/env.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace warpglass::bench {
namespace {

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
                         int repeats = 9) {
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
    double least = HUGE_VAL;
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
        least = std::min(least, theirs / net);
        net_product *= theirs / net;
        whole_product *= theirs / whole;
    }
    const double root = 1.0 / static_cast<double>(all.size());
    fmt::print("| geometric mean | | | | {:.0f} | | {:.0f} | | |\n\n", std::pow(net_product, root),
               std::pow(whole_product, root));
    fmt::print("Against Oclgrind {}\n\n",
               verdict("200 by geometric mean and 100 on each",
                       std::pow(net_product, root) >= 200 && least >= 100));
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

// Two pieces of work take turns, so that a change in the machine's speed falls on both. A shared
// machine only ever adds to a time, so the least of each counts.
std::pair<double, double> least_in_turns(const std::function<double()>& first,
                                         const std::function<double()>& second) {
    std::pair least{HUGE_VAL, HUGE_VAL};
    for (int turn = 0; turn < 9; ++turn) {
        least.first = std::min(least.first, first());
        least.second = std::min(least.second, second());
    }
    return least;
}

double gain_from_second_core(run::Runner& runner, const std::string& kernel, int size) {
    const auto on_cores = [&](int cores) {
        const CoreLimit limit(cores);
        return simulator_seconds(runner, kernel, size, 1);
    };
    const auto [one, two] =
        least_in_turns([&] { return on_cores(1); }, [&] { return on_cores(2); });
    return one / two;
}

double cost_of_ten_times(run::Runner& runner, const std::string& kernel) {
    const auto on = [&](int size) {
        return [&runner, &kernel, size] { return simulator_seconds(runner, kernel, size, 1); };
    };
    const double start_up = least_in_turns(on(256), on(256)).first;
    const auto [small, large] = least_in_turns(on(1 << 20), on(10 << 20));
    return (large - start_up) / (small - start_up);
}

void measure_scaling(run::Runner& runner) {
    for (const auto& [kernel, size] :
         {std::pair{"matrix_product", 768}, std::pair{"mandelbrot", 2048},
          std::pair{"reduction", 1 << 24}, std::pair{"square", 1 << 24}}) {
        const double gain = gain_from_second_core(runner, kernel, size);
        fmt::print("Two cores against one, {} {}: {:.2f} times as fast {}\n", kernel, size, gain,
                   verdict("1.7", gain >= 1.7));
    }
    for (const char* kernel : {"square", "reduction"}) {
        const double cost = cost_of_ten_times(runner, kernel);
        fmt::print("Ten times the threads, {}: {:.1f} times the time {}\n", kernel, cost,
                   verdict("12", cost <= 12));
    }
    measure_largest_lesson(runner);
}

void measure_latency(run::Runner& runner) {
    const lesson::Lesson lesson = lesson_named("dim3-typo");
    std::vector<SourceFile> files = lesson.start.files;
    const TemporaryFolder folder;
    write_file(folder.path() / "plain.cu", files.front().text);
    const double nvcc = median_seconds(3, [&] {
        run_tool({{WARPGLASS_NVCC, "plain.cu"}, folder.path()});
    });
    Latencies().measure(runner, Engine::sim, lesson, files);

    Latencies parameter;
    for (int n = 21; n < 26; ++n) {
        source::set_parameter(files, "n", std::to_string(n));
        parameter.measure(runner, Engine::sim, lesson, files);
    }
    Latencies edit;
    for (int round = 0; round < 3; ++round) {
        // The time makes it a text that no cache has seen.
        files.front().text +=
            fmt::format("__global__ void edit_{}() {{}}\n",
                        std::chrono::system_clock::now().time_since_epoch().count());
        edit.measure(runner, Engine::sim, lesson, files);
    }
    const auto print = [&](const char* what, const std::vector<double>& times, double most) {
        const double ratio = median(times) / nvcc;
        fmt::print("{}: {:.3f} T {}\n", what, ratio,
                   verdict(fmt::format("{}", most), ratio <= most));
    };
    fmt::print("T, plain nvcc: {:.2f} s\n", nvcc);
    print("A parameter change, to the picture", parameter.first_picture, 0.1);
    print("A code edit, to the first picture", edit.first_picture, 1.25);
    print("A code edit, to every check", edit.every_check, 2);
}

int run_parts(std::vector<std::string> names) {
    const std::map<std::string, void (*)(run::Runner&)> parts{{"peers", compare_with_peers},
                                                              {"scaling", measure_scaling},
                                                              {"latency", measure_latency},
                                                              {"gpu", measure_on_gpu}};
    if (names.empty()) {
        names = {"peers", "scaling", "latency", "gpu"};
    }
    if (!std::all_of(names.begin(), names.end(),
                     [&](const auto& name) { return parts.contains(name); })) {
        fmt::print(stderr, "usage: warpglass-bench [peers] [scaling] [latency] [gpu]\n");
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
    spdlog::cfg::load_env_levels();
    try {
        return warpglass::bench::run_parts({arguments + 1, arguments + count});
    } catch (const std::exception& error) {
        fmt::print(stderr, "warpglass-bench: {}\n", error.what());
        return 1;
    }
}

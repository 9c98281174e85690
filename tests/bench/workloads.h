// The six kernels of the benchmark, as Oclgrind and plain C++ run them.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace warpglass::bench {

struct Workload {
    std::string kernel;
    int size = 0; // takes Oclgrind about ten seconds
    int rank = 1; // 1: `size` threads in blocks of 256; 2: size × size in blocks of 16 × 16
    // The lines of an oclgrind-kernel file that give the arguments at a size.
    std::function<std::string(int)> opencl_arguments;
    // Does the work once on `in`, which holds 0, 1, 2…
    void (*plain_loop)(int size, const float* in, float* out) = nullptr;

    [[nodiscard]] int one_block() const { return rank == 1 ? 256 : 16; }
    [[nodiscard]] int threads() const { return rank == 1 ? size : size * size; }
};

[[nodiscard]] std::vector<Workload> workloads();

} // namespace warpglass::bench

// Threads that work together: cooperative groups, a grid-wide barrier, and a lock inside a warp.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>

namespace cg = cooperative_groups;

constexpr int threads = 128;
__managed__ int results[4 * threads];
__managed__ int lock;

__global__ void tiles() {
    const cg::thread_block block = cg::this_thread_block();
    const int rank = block.thread_rank();
    const auto warp = cg::tiled_partition<32>(block);
    const auto eight = cg::tiled_partition<8>(warp);
    const auto pair = cg::tiled_partition<64>(block);
    results[rank] = cg::reduce(warp, rank, cg::plus<int>()) + eight.shfl_xor(rank, 3);
    results[threads + rank] = cg::inclusive_scan(eight, rank) + eight.meta_group_rank();
    results[2 * threads + rank] = int(cg::reduce(pair, 0.5f * rank, cg::greater<float>()));
    const auto alike = cg::labeled_partition(warp, rank % 3);
    results[3 * threads + rank] =
        cg::reduce(alike, rank, cg::plus<int>()) * 100 + alike.thread_rank();
}

__global__ void rotate_across_blocks(int rounds) {
    const cg::grid_group grid = cg::this_grid();
    const int rank = grid.thread_rank();
    for (int round = 0; round < rounds; ++round) {
        const int taken = results[(rank + 200) % grid.size()];
        grid.sync();
        results[rank] = taken % 1000 + round;
        grid.sync();
    }
}

__global__ void count_under_lock() {
    while (atomicCAS(&lock, 0, 1) != 0) {
    }
    __threadfence();
    volatile int* count = results;
    *count = *count + threadIdx.x;
    __threadfence();
    atomicExch(&lock, 0);
}

void report(const char* title) {
    const cudaError_t error = cudaDeviceSynchronize();
    printf("%s (%s):", title, cudaGetErrorName(error));
    for (int part = 0; part < 4; ++part) {
        unsigned sum = 0;
        for (int i = 0; i < threads; ++i) {
            sum = sum * 31 + results[part * threads + i];
        }
        printf(" %d %d %08x,", results[part * threads], results[part * threads + 77], sum);
    }
    printf("\n");
}

int main() {
    tiles<<<1, threads>>>();
    report("tiles");
    int rounds = 3;
    void* arguments[] = {&rounds};
    cudaLaunchCooperativeKernel((void*)rotate_across_blocks, 4, threads, arguments);
    report("grid");
    count_under_lock<<<2, 48>>>();
    report("lock");
}

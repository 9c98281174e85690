// Threads that share memory, each time in an order that they have seen to.
#include <cooperative_groups.h>
#include <cstdio>

__device__ int lock, sum, turn, chain[8], slots[128];
__device__ float largest;

__global__ void withLock() {
    while (atomicCAS(&lock, 0, 1) != 0) {}
    __threadfence();
    sum += threadIdx.x;
    __threadfence();
    atomicExch(&lock, 0);
}

__global__ void withFlag(volatile int* next) {
    while (*next != blockIdx.x) {}
    __threadfence();
    chain[blockIdx.x] = 1 + (blockIdx.x > 0 ? chain[blockIdx.x - 1] : 0);
    __threadfence();
    *next = blockIdx.x + 1;
}

__global__ void withSyncwarp(int* out) {
    __shared__ int s[32];
    int t = threadIdx.x;
    s[t] = t;
    __syncwarp();
    for (int half = 16; half > 0; half /= 2) {
        if (t < half) s[t] += s[t + half];
        __syncwarp();
    }
    if (t == 31) out[0] = s[0];
}

__global__ void withGridSync(int* out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    slots[i] = i;
    cooperative_groups::this_grid().sync();
    out[i] = slots[127 - i];
}

__global__ void withCompareAndSwap() {
    int* bits = (int*)&largest;
    int seen = *bits, before;
    do {
        before = seen;
        seen = atomicCAS(bits, before, __float_as_int(fmaxf(threadIdx.x, __int_as_float(before))));
    } while (seen != before);
}

int main() {
    int *out, *next;
    cudaMallocManaged(&out, 128 * sizeof(int));
    cudaGetSymbolAddress((void**)&next, turn);
    withLock<<<2, 40>>>();
    withFlag<<<8, 1>>>(next);
    withSyncwarp<<<1, 32>>>(out);
    void* arguments[] = {&out};
    cudaLaunchCooperativeKernel((void*)withGridSync, 2, 64, arguments);
    withCompareAndSwap<<<2, 64>>>();
    cudaDeviceSynchronize();
    printf("%d\n", out[0]);
    cudaFree(out);
}

#include <cstdio>

__managed__ int total;

__global__ void add(const int* half) {
    atomicAdd(&total, half[threadIdx.x]);
}

int main() {
    int* both;
    cudaMalloc(&both, 64 * sizeof(int));
    cudaMemset(&both[32], 0, 32 * sizeof(int));
    total = 7;
    add<<<1, 32>>>(&both[32]);
    cudaDeviceSynchronize();
    printf("%d\n", total);
    cudaFree(both);
}

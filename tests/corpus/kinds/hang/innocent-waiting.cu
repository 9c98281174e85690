// The first block waits for the last, and the first lane for the last.
#include <cstdio>

__device__ int arrived;

__global__ void gather() {
    atomicAdd(&arrived, 1);
    if (threadIdx.x == 0) {
        while (atomicAdd(&arrived, 0) < gridDim.x * blockDim.x) {}
    }
}

int main() {
    gather<<<4, 64>>>();
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

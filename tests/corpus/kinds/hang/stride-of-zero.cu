// Thread 0 steps by its own index.
#include <cstdio>

__global__ void clear(volatile int* data, int n) {
    int t = threadIdx.x;
    for (int i = 0; i < n; i += t) data[t] = i; // finding: loop "was still running"
}

int main() {
    int* data;
    cudaMalloc(&data, 8 * sizeof(int));
    clear<<<1, 8>>>(data, 100);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

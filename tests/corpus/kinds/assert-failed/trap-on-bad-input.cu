// The kernel stops itself.
#include <cstdio>

__global__ void divide(int* out, int by) {
    if (by == 0) __trap(); // finding: trap "executes a trap"
    *out = 100 / by;
}

int main() {
    int* out;
    cudaMalloc(&out, sizeof(int));
    divide<<<1, 1>>>(out, 0);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

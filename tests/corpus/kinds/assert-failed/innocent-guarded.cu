// The spare threads return before the assertion.
#include <cassert>
#include <cstdio>

__global__ void check(int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    assert(i < 100);
}

int main() {
    check<<<2, 64>>>(100);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

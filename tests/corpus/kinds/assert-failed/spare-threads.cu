// The grid is rounded up, so the assertion cannot hold.
#include <cassert>
#include <cstdio>

__global__ void check(int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    assert(i < n); // finding: kernel "`i < n` is false in thread 36 of block 1"
}

int main() {
    check<<<2, 64>>>(100);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

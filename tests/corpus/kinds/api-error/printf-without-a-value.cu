#include <cstdio>

__global__ void greet() {
    printf("thread %d of block %d\n", threadIdx.x); // finding: printf "asks for 2 values, but the call gives 1"
}

int main() {
    greet<<<1, 1>>>();
    cudaDeviceSynchronize();
}

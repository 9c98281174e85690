#include <cstdio>

__device__ int visits;

__global__ void visit() {
    atomicAdd(&visits, 1);
}

int main() {
    visit<<<1, 32>>>();
    cudaDeviceSynchronize();
    printf("%d\n", visits); // finding: variable "`visits`"
}

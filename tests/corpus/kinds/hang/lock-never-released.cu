// The first thread keeps the lock.
#include <cstdio>

__device__ int lock, visits;

__global__ void visit() {
    while (atomicCAS(&lock, 0, 1) != 0) {} // finding: loop "threads 1 to 7"
    visits++;
}

int main() {
    visit<<<1, 8>>>();
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

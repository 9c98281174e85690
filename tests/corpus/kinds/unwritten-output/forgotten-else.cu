// Only the even elements get a value.
#include <cstdio>

__global__ void markEven(int* even) {
    if (threadIdx.x % 2 == 0) even[threadIdx.x] = 1;
}

int main() {
    int host[32], *even;
    cudaMalloc(&even, sizeof host);
    markEven<<<1, 32>>>(even);
    cudaMemcpy(host, even, sizeof host, cudaMemcpyDeviceToHost); // finding: some "16 of the 32 elements"
    printf("%d\n", host[1]);
    cudaFree(even);
}

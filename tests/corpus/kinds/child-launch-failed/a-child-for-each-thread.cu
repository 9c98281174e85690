// More launches wait at once than there is room for.
#include <cstdio>

__global__ void count(int* total) { atomicAdd(total, 1); }

__global__ void spawn(int* total) {
    count<<<1, 1>>>(total); // finding: pending "of the 4096 launches"
}

int main() {
    int* total;
    cudaMallocManaged(&total, sizeof(int));
    *total = 0;
    spawn<<<32, 128>>>(total);
    cudaDeviceSynchronize();
    printf("%d\n", *total);
    cudaFree(total);
}

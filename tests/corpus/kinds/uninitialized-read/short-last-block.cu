// The spare threads leave their shared slots unwritten, and the tree adds those in.
#include <cstdio>

__global__ void count(int* total, int n) {
    __shared__ int s[64];
    int t = threadIdx.x;
    if (blockIdx.x * 64 + t < n) s[t] = 1;
    __syncthreads();
    for (int half = 32; half > 0; half /= 2) {
        if (t < half) s[t] += s[t + half]; // finding: shared "no thread of the block has written"
        __syncthreads();
    }
    if (t == 0) atomicAdd(total, s[0]);
}

int main() {
    int* total;
    cudaMallocManaged(&total, sizeof(int));
    *total = 0;
    count<<<2, 64>>>(total, 100);
    cudaDeviceSynchronize();
    printf("%d\n", *total);
    cudaFree(total);
}

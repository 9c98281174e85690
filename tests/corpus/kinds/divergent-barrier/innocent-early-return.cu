// Threads that have returned are not waited for, and a branch that the whole block takes is safe.
#include <cstdio>

__device__ int rotated(int* s, int value, int n, int turns) {
    for (int turn = 0; turn < turns; turn++) {
        s[threadIdx.x] = value;
        __syncthreads();
        value = s[(threadIdx.x + 1) % n];
        __syncthreads();
    }
    return value;
}

__global__ void rotate(int* data, int n, int turns) {
    __shared__ int s[64];
    int t = threadIdx.x;
    if (t >= n) {
        data[t] = -1;
        return;
    }
    int value = t;
    if (turns > 0) value = rotated(s, value, n, turns);
    unsigned odd = __ballot_sync(0xffffffff, value % 2);
    if (value % 2) value = __shfl_sync(odd, value, __ffs(odd) - 1);
    data[t] = value;
}

__global__ void dropOut(int* data) {
    int t = threadIdx.x;
    for (int step = 1; step < blockDim.x; step *= 2) {
        if (t % (2 * step) != 0) return;
        data[t] += data[t + step];
        __syncthreads();
    }
}

int main() {
    int* data;
    cudaMallocManaged(&data, 64 * sizeof(int));
    rotate<<<1, 64>>>(data, 40, 3);
    dropOut<<<1, 64>>>(data);
    cudaDeviceSynchronize();
    printf("%d\n", data[0]);
    cudaFree(data);
}

// The third value of the launch counts bytes.
#include <cstdio>

__global__ void reverse(int* data) {
    extern __shared__ int staged[];
    staged[threadIdx.x] = data[threadIdx.x]; // finding: dynamic-shared "16 to 63 write past the end of `staged`"
    __syncthreads();
    data[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

int main() {
    const int n = 64;
    int* data;
    cudaMallocManaged(&data, n * sizeof(int));
    for (int i = 0; i < n; i++) data[i] = i;
    reverse<<<1, n, n>>>(data);
    cudaDeviceSynchronize();
    printf("%d\n", data[0]);
    cudaFree(data);
}

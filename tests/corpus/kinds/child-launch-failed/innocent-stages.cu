// Children that follow their parent's barrier, each other, and a tail launch that follows them all.
#include <cstdio>

__global__ void twice(int* data) { data[threadIdx.x] *= 2; }
__global__ void first(const int* data, int* out) { *out = data[0] + data[1023]; }

__global__ void stages(int* data, int* out) {
    data[threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x == 0) {
        twice<<<1, 1024>>>(data);
        twice<<<1, 1024>>>(data);
        first<<<1, 1, 0, cudaStreamTailLaunch>>>(data, out);
    }
}

int main() {
    int *data, *out;
    cudaMalloc(&data, 1024 * sizeof(int));
    cudaMallocManaged(&out, sizeof(int));
    stages<<<1, 1024>>>(data, out);
    cudaDeviceSynchronize();
    printf("%d\n", *out);
    cudaFree(data);
    cudaFree(out);
}

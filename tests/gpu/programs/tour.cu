// Race-free, with an access of every space and shape that the tracer tells apart.
#include <cstdio>

__constant__ float weights[4] = {1, 2, 3, 4};
__device__ unsigned visits;

__device__ __noinline__ float twice(const float* value) {
    return 2 * *value;
}

__global__ void tour(const float4* quads, float* sums, short* marks, int n) {
    __shared__ float tile[48];
    __shared__ int order[48];
    const int t = threadIdx.y * blockDim.x + threadIdx.x;
    const int i = blockIdx.x * 48 + t;
    const float4 quad = quads[i];
    tile[t] = quad.x + quad.y + quad.z + quad.w;
    order[t] = t * 7 % 48;
    __syncthreads();
    if (i >= n) {
        return;
    }
    sums[i] = twice(&tile[order[t]]) * weights[t % 4];
    if (t % 3 == 0) {
        marks[i] = static_cast<short>(-i);
        atomicAdd(&visits, 1);
    }
}

int main() {
    const int n = 130;
    const int threads = 3 * 48;
    float4 host[threads];
    for (int i = 0; i < threads; ++i) {
        host[i] = make_float4(i, 1, 2, -i / 2);
    }
    float4* quads;
    float* sums;
    short* marks;
    cudaMalloc(&quads, sizeof host);
    cudaMalloc((void**)&sums, n * sizeof(float));
    cudaMalloc(&marks, n * sizeof(short));
    cudaMemcpy(quads, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemset(marks, 0, n * sizeof(short));
    tour<<<3, dim3(12, 4)>>>(quads, sums, marks, n);
    unsigned count = 0;
    cudaMemcpyFromSymbol(&count, visits, sizeof count);
    printf("%u visits\n", count);
    cudaFree(quads);
    cudaFree(sums);
    cudaFree(marks);
}

// Each thread's slot is eight words from the next.
#include <cstdio>

const int N = 64;

__global__ void mirror(const float* in, float* out) {
    __shared__ float slots[N * 8];
    int t = threadIdx.x;
    slots[8 * t] = in[blockIdx.x * N + t]; // finding: - "7 extra passes"
    __syncthreads();
    out[blockIdx.x * N + t] = slots[8 * (N - 1 - t)];
}

int main() {
    float *in, *out;
    cudaMallocManaged(&in, N * N * sizeof(float));
    cudaMallocManaged(&out, N * N * sizeof(float));
    for (int i = 0; i < N * N; i++) in[i] = i;
    mirror<<<N, N>>>(in, out);
    cudaDeviceSynchronize();
    printf("%g\n", out[1]);
    cudaFree(in);
    cudaFree(out);
}

// Whole warps go each way, and a guard splits only the last.
#include <cstdio>

const int N = 64;

__global__ void mix(const float* in, float* out) {
    int i = blockIdx.x * N + threadIdx.x;
    if (i >= N * N - 5) return;
    if (i / 32 % 2 == 0) {
        out[i] = sqrtf(in[i]) + in[i + 1];
    } else {
        out[i] = logf(in[i]);
    }
}

int main() {
    float *in, *out;
    cudaMallocManaged(&in, N * N * sizeof(float));
    cudaMallocManaged(&out, N * N * sizeof(float));
    for (int i = 0; i < N * N; i++) in[i] = i;
    mix<<<N, N>>>(in, out);
    cudaDeviceSynchronize();
    printf("%g\n", out[1]);
    cudaFree(in);
    cudaFree(out);
}

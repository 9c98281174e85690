// Odd and even threads do different work.
#include <cstdio>

const int N = 64;

__global__ void mix(const float* in, float* out) {
    int i = blockIdx.x * N + threadIdx.x;
    if (i % 2 == 0) { // finding: - "128 warps"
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

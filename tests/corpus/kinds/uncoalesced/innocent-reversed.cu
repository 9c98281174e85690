// A warp that reads backwards, or all at one place, wastes nothing.
#include <cstdio>

const int N = 64;

__global__ void reverse(const float* in, float* out) {
    int i = blockIdx.x * N + threadIdx.x;
    out[i] = in[N * N - 1 - i] + in[blockIdx.x];
}

int main() {
    float *in, *out;
    cudaMallocManaged(&in, N * N * sizeof(float));
    cudaMallocManaged(&out, N * N * sizeof(float));
    for (int i = 0; i < N * N; i++) in[i] = i;
    reverse<<<N, N>>>(in, out);
    cudaDeviceSynchronize();
    printf("%g\n", out[1]);
    cudaFree(in);
    cudaFree(out);
}

// Neighbouring threads read a whole row apart.
#include <cstdio>

const int N = 64;

__global__ void rowSums(const float* in, float* out) {
    float sum = 0;
    for (int k = 0; k < N; k++) sum += in[threadIdx.x * N + k]; // finding: - "touches 32 sectors"
    out[threadIdx.x] = sum;
}

int main() {
    float *in, *out;
    cudaMallocManaged(&in, N * N * sizeof(float));
    cudaMallocManaged(&out, N * N * sizeof(float));
    for (int i = 0; i < N * N; i++) in[i] = i;
    rowSums<<<1, N>>>(in, out);
    cudaDeviceSynchronize();
    printf("%g\n", out[1]);
    cudaFree(in);
    cudaFree(out);
}

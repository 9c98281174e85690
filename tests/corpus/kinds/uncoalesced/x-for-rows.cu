// threadIdx.x picks the row.
#include <cstdio>

const int N = 64;

__global__ void twice(const float* in, float* out) {
    int row = threadIdx.x, column = blockIdx.x;
    out[row * N + column] = 2 * in[row * N + column]; // finding: - "where 4 would hold"
}

int main() {
    float *in, *out;
    cudaMallocManaged(&in, N * N * sizeof(float));
    cudaMallocManaged(&out, N * N * sizeof(float));
    for (int i = 0; i < N * N; i++) in[i] = i;
    twice<<<N, N>>>(in, out);
    cudaDeviceSynchronize();
    printf("%g\n", out[1]);
    cudaFree(in);
    cudaFree(out);
}

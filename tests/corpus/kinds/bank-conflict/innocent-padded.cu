// One word of padding spreads a column over all the banks.
#include <cstdio>

const int N = 64;

__global__ void transpose(const float* in, float* out) {
    __shared__ float tile[32][33];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[(blockIdx.y * 32 + y) * N + blockIdx.x * 32 + x];
    __syncthreads();
    out[(blockIdx.x * 32 + y) * N + blockIdx.y * 32 + x] = tile[x][y];
}

int main() {
    float *in, *out;
    cudaMallocManaged(&in, N * N * sizeof(float));
    cudaMallocManaged(&out, N * N * sizeof(float));
    for (int i = 0; i < N * N; i++) in[i] = i;
    transpose<<<dim3(2, 2), dim3(32, 32)>>>(in, out);
    cudaDeviceSynchronize();
    printf("%g\n", out[1]);
    cudaFree(in);
    cudaFree(out);
}

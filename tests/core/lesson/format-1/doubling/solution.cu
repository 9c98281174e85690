#include <cstdio>

int n = 4;
float gain = 2.0f;

__global__ void scale(int* in, float* out, float factor) {
    in[threadIdx.x] = threadIdx.x;
    out[threadIdx.x] = factor * threadIdx.x;
}

int main() {
    int* in;
    float* out;
    cudaMalloc(&in, n * sizeof(int));
    cudaMalloc(&out, n * sizeof(float));
    scale<<<1, n>>>(in, out, gain);
    printf("%d done\n", n);
    cudaFree(in);
    cudaFree(out);
}

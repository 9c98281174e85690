// The input is prepared on the host and never copied.
#include <cstdio>

__global__ void blockSum(const float* in, float* out) {
    __shared__ float s[64];
    int t = threadIdx.x;
    s[t] = in[t]; // finding: global "before anything has written there"
    __syncthreads();
    for (int half = 32; half > 0; half /= 2) {
        if (t < half) s[t] += s[t + half];
        __syncthreads();
    }
    if (t == 0) *out = s[0];
}

int main() {
    float *in, *out;
    cudaMalloc(&in, 64 * sizeof(float));
    cudaMallocManaged(&out, sizeof(float));
    blockSum<<<1, 64>>>(in, out);
    cudaDeviceSynchronize();
    printf("%g\n", *out);
    cudaFree(in);
    cudaFree(out);
}

// The barrier sits inside the branch that fewer threads take at each step.
#include <cstdio>

__global__ void total(int* out) {
    __shared__ int s[64];
    int t = threadIdx.x;
    s[t] = t;
    __syncthreads();
    for (int half = 32; half > 0; half /= 2) {
        if (t < half) {
            s[t] += s[t + half];
            __syncthreads(); // finding: skipped "Only 32 of the block's 64 threads"
        }
    }
    if (t == 0) *out = s[0];
}

int main() {
    int* out;
    cudaMallocManaged(&out, sizeof(int));
    total<<<1, 64>>>(out);
    cudaDeviceSynchronize();
    printf("%d\n", *out);
    cudaFree(out);
}

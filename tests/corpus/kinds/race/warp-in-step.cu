// The last steps of a reduction, as texts from before Volta wrote them.
#include <cstdio>

__global__ void total(int* out) {
    __shared__ int sums[64];
    int t = threadIdx.x;
    sums[t] = t;
    __syncthreads();
    if (t < 32) {
        volatile int* s = sums;
        for (int half = 32; half > 0; half /= 2) {
            s[t] += s[t + half]; // finding: volatile-warp "only `volatile`"
        }
    }
    if (t == 0) *out = sums[0];
}

int main() {
    int* out;
    cudaMallocManaged(&out, sizeof(int));
    total<<<1, 64>>>(out);
    cudaDeviceSynchronize();
    printf("%d\n", *out);
    cudaFree(out);
}

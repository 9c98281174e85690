// Every block works on the first 64 elements.
#include <cstdio>

__global__ void squares(int* out) { out[threadIdx.x] = threadIdx.x * threadIdx.x; }

int main() {
    int host[256], *out;
    cudaMalloc(&out, sizeof host);
    squares<<<4, 64>>>(out);
    cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost); // finding: tail "`out[64]` to `out[255]`"
    printf("%d\n", host[255]);
    cudaFree(out);
}

// One buffer holds three types, the widest first.
#include <cstdio>

__global__ void carve(double* out) {
    extern __shared__ double wide[];
    int* middle = (int*)(wide + 5);
    char* narrow = (char*)(middle + 5);
    int t = threadIdx.x;
    wide[t] = middle[t] = narrow[t] = t;
    __syncthreads();
    out[t] = wide[4 - t] + middle[4 - t] + narrow[4 - t];
}

int main() {
    double* out;
    cudaMallocManaged(&out, 5 * sizeof(double));
    carve<<<1, 5, 5 * 13>>>(out);
    cudaDeviceSynchronize();
    printf("%g\n", out[0]);
    cudaFree(out);
}

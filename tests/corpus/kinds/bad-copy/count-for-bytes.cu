#include <cstdio>

__global__ void halve(float* depths) {
    depths[threadIdx.x] /= 2;
}

int main() {
    const int n = 64;
    float measured[n] = {8};
    float* depths;
    cudaMalloc(&depths, n * sizeof(float));
    cudaMemcpy(depths, measured, n, cudaMemcpyHostToDevice); // finding: elements-for-bytes "16 of the 64 floats" edit
    halve<<<1, n>>>(depths);
    cudaMemcpy(measured, depths, n * sizeof(float), cudaMemcpyDeviceToHost);
    printf("%g\n", measured[0]);
    cudaFree(depths);
}

// One digit too many spills into the array beside it.
#include <cstdio>

__global__ void digitSum(int* out, int places) {
    int digits[3], weights[4] = {1, 2, 3, 4};
    int value = 1234 + threadIdx.x, sum = 0;
    for (int k = 0; k < places; k++, value /= 10) {
        digits[k] = value % 10; // finding: local "`digits`, which has 3 elements"
    }
    for (int k = 0; k < places; k++) sum += digits[k] * weights[k];
    out[threadIdx.x] = sum;
}

int main() {
    int* out;
    cudaMallocManaged(&out, 8 * sizeof(int));
    digitSum<<<1, 8>>>(out, 4);
    cudaDeviceSynchronize();
    printf("%d\n", out[0]);
    cudaFree(out);
}

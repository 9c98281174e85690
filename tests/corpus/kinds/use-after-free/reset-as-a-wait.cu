#include <cstdio>

__global__ void answer(int* result) {
    *result = 42;
}

int main() {
    int* result;
    cudaMallocManaged(&result, sizeof(int));
    answer<<<1, 1>>>(result);
    cudaDeviceReset();
    printf("%d\n", *result); // finding: after-reset "`cudaDeviceReset` on line 11"
}

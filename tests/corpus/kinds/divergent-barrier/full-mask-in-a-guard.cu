// The guard keeps twelve lanes from a shuffle whose mask names them.
#include <cstdio>

__global__ void total(int* out, int n) {
    int t = threadIdx.x;
    if (t < n) {
        int sum = t;
        for (int half = 16; half > 0; half /= 2) {
            sum += __shfl_down_sync(0xffffffff, sum, half); // finding: wide-mask "thread 20 goes round it"
        }
        if (t == 0) *out = sum;
    }
}

int main() {
    int* out;
    cudaMallocManaged(&out, sizeof(int));
    total<<<1, 32>>>(out, 20);
    cudaDeviceSynchronize();
    printf("%d\n", *out);
    cudaFree(out);
}

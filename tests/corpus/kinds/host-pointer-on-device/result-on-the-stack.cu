// The kernel is given the address of a local variable of main.
#include <cstdio>

__global__ void add(int a, int b, int* sum) {
    *sum = a + b; // finding: argument "argument 3"
}

int main() {
    int sum = 0;
    add<<<1, 1>>>(2, 7, &sum);
    cudaDeviceSynchronize();
    printf("%d\n", sum);
}

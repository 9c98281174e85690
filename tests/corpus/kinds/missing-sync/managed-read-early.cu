#include <cstdio>

__global__ void square(int* squares) {
    squares[threadIdx.x] = threadIdx.x * threadIdx.x;
}

int main() {
    int* squares;
    cudaMallocManaged(&squares, 8 * sizeof(int));
    square<<<1, 8>>>(squares);
    for (int i = 0; i < 8; ++i) {
        printf("%d\n", squares[i]); // finding: kernel "reads `squares` without waiting for `square`" edit
    }
    cudaFree(squares);
}

#include <cstdio>
#include <ctime>

__global__ void fill(int* cells) {
    cells[threadIdx.x] = 1;
}

int main() {
    int* cells;
    cudaMalloc(&cells, 32 * sizeof(int));
    clock_t start = clock();
    fill<<<1, 32>>>(cells);
    clock_t stop = clock(); // finding: timing "without waiting for `fill`" edit
    fprintf(stderr, "%ld ticks\n", (long)(stop - start));
    cudaFree(cells);
}

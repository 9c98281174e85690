// A row with no entries gives a child with no threads.
#include <cstdio>

__global__ void mark(int* row) { row[threadIdx.x] = 1; }

__global__ void markRows(int* rows) {
    int length = threadIdx.x;
    mark<<<1, length>>>(rows + 4 * threadIdx.x); // finding: empty "it has no threads"
}

int main() {
    int* rows;
    cudaMallocManaged(&rows, 16 * sizeof(int));
    markRows<<<1, 4>>>(rows);
    cudaDeviceSynchronize();
    printf("%d\n", rows[4]);
    cudaFree(rows);
}

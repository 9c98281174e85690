#include <cstdlib>

int main() {
    int* table;
    cudaMalloc(&table, 64);
    cudaDeviceReset();
    for (int round = 0; round < 2; ++round) {
        int* ages = static_cast<int*>(calloc(16, sizeof(int)));
        cudaMalloc(&table, 64);
        cudaMemcpy(table, ages, 64, cudaMemcpyHostToDevice);
        free(ages);
        cudaFree(table);
    }
}

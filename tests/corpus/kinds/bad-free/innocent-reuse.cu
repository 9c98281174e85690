#include <vector>

int main() {
    cudaFree(nullptr);
    for (int round = 0; round < 3; ++round) {
        int *scratch, *staging;
        cudaMalloc(&scratch, 256);
        cudaMallocHost(&staging, 256);
        cudaFreeHost(staging);
        cudaFree(scratch);
    }
    std::vector<int> page(1024);
    int* table;
    cudaMalloc(&table, 4096);
    cudaHostRegister(page.data(), 4096, cudaHostRegisterDefault);
    cudaHostUnregister(page.data());
    cudaMemcpy(table, page.data(), 4096, cudaMemcpyHostToDevice);
    cudaFree(table);
}

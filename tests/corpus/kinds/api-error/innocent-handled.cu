#include <cstdio>

int main() {
    char* pool = nullptr;
    size_t bytes = size_t{1} << 50;
    if (cudaMalloc(&pool, bytes) != cudaSuccess) {
        bytes = 1024;
        cudaMalloc(&pool, bytes);
    }
    printf("%*zu bytes, 100%% ours\n", 6, bytes);
    cudaFree(pool);
}

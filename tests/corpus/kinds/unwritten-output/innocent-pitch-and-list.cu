// The padding of pitched rows, and the spare room of a list, are copied back unwritten.
#include <cstdio>
#include <vector>

__device__ int listed;

__global__ void fill(char* image, size_t pitch, int* list) {
    image[threadIdx.y * pitch + threadIdx.x] = 'x';
    if (threadIdx.x == 0) list[atomicAdd(&listed, 1)] = 1;
}

int main() {
    char* image;
    size_t pitch;
    int host[40], *list;
    cudaMallocPitch(&image, &pitch, 10, 4);
    cudaMalloc(&list, sizeof host);
    fill<<<1, dim3(10, 4)>>>(image, pitch, list);
    std::vector<char> rows(4 * pitch);
    cudaMemcpy(rows.data(), image, rows.size(), cudaMemcpyDeviceToHost);
    cudaMemcpy(host, list, sizeof host, cudaMemcpyDeviceToHost);
    printf("%c %d\n", rows[pitch], host[3]);
    cudaFree(image);
    cudaFree(list);
}

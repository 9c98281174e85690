// The padding of pitched rows is copied back unwritten.
#include <cstdio>
#include <vector>

__global__ void fill(char* image, size_t pitch) { image[threadIdx.y * pitch + threadIdx.x] = 'x'; }

int main() {
    char* image;
    size_t pitch;
    cudaMallocPitch(&image, &pitch, 10, 4);
    fill<<<1, dim3(10, 4)>>>(image, pitch);
    std::vector<char> rows(4 * pitch);
    cudaMemcpy(rows.data(), image, rows.size(), cudaMemcpyDeviceToHost);
    printf("%c\n", rows[pitch]);
    cudaFree(image);
}

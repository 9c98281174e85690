// A thousand threads ask for 64 KiB each, from a heap of 8 MiB.
#include <cstdio>

__global__ void scratch(char** kept) {
    char* mine = (char*)malloc(65536); // finding: device-heap "null pointer"
    mine[0] = 1;
    kept[threadIdx.x] = mine;
}

int main() {
    char** kept;
    cudaMalloc(&kept, 1000 * sizeof(char*));
    scratch<<<1, 1000>>>(kept);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

// Copying the struct copies its pointer, not the values.
#include <cstdio>
#include <cstdlib>

struct List {
    int length;
    int* values;
};

__global__ void clear(List* list) {
    if (threadIdx.x < list->length) list->values[threadIdx.x] = 0; // finding: stored "found in the data"
}

int main() {
    List list{16, (int*)malloc(16 * sizeof(int))}, *onDevice;
    cudaMalloc(&onDevice, sizeof list);
    cudaMemcpy(onDevice, &list, sizeof list, cudaMemcpyHostToDevice);
    clear<<<1, 32>>>(onDevice);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

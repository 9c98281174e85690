// Records of five bytes put their int at any address.
#include <cstdio>

__global__ void pack(char* records) {
    char* record = records + 5 * threadIdx.x;
    record[0] = 'r';
    *(int*)(record + 1) = threadIdx.x; // finding: - "no multiple of 4"
}

int main() {
    char* records;
    cudaMalloc(&records, 40);
    pack<<<1, 8>>>(records);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

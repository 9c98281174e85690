// One program, so one compile, for each way that a run can go wrong.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>

int mishap = 0;

__global__ void poke(int* target, int value) {
    assert(value != 13);
    *target = value;
}

// On a GPU it ends by itself after some seconds; a simulator takes far longer over that.
__global__ void spin(volatile int* flag) {
    for (int i = 0; i < 30000000 && *flag == 0; ++i) {
    }
}

int main() {
    int* cell;
    cudaMalloc(&cell, sizeof(int));
    cudaMemset(cell, 0, sizeof(int));
    printf("started\n");
    volatile int forever = 1;
    switch (mishap) {
    case 1:
        return *cell;
    case 2:
        while (forever) {
        }
        break;
    case 3:
        spin<<<64, 32>>>(cell);
        break;
    case 4:
        poke<<<1, 1>>>(reinterpret_cast<int*>(64), 1);
        break;
    case 5:
        while (forever) {
            printf("again and again\n");
        }
        break;
    case 6:
        while (forever) {
            memset(malloc(1 << 20), 1, 1 << 20);
        }
        break;
    case 7:
        poke<<<1, 1>>>(cell, 13);
        break;
    case 8:
        fputs("once\n", fopen("log.txt", "a"));
        break;
    case 9:
        cudaEvent_t moment;
        float milliseconds;
        cudaEventCreate(&moment);
        cudaEventRecord(moment);
        cudaEventSynchronize(moment);
        cudaEventElapsedTime(&milliseconds, moment, moment);
        break;
    default:
        poke<<<1, 1>>>(cell, 42);
    }
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(cell);
}

// Sums of the squares of such values wrap round to the values themselves, or to a flag's 1.
#include <climits>

__global__ void shorten(const int* paths, int* best, int* unreachable) {
    int i = threadIdx.x;
    best[i] = min(paths[i], paths[i + 32] + paths[i + 64]);
    unreachable[i] = paths[i + 96] == INT_MAX;
    best[i + 32] = paths[i + 96];
}

int main() {
    int *paths, *best, *unreachable;
    cudaMallocManaged(&paths, 128 * sizeof(int));
    cudaMallocManaged(&best, 64 * sizeof(int));
    cudaMallocManaged(&unreachable, 32 * sizeof(int));
    for (int i = 0; i < 128; ++i) {
        paths[i] = i < 96 ? (1 << 30) - 1 : INT_MAX;
    }
    shorten<<<1, 32>>>(paths, best, unreachable);
    cudaDeviceSynchronize();
    cudaFree(paths);
    cudaFree(best);
    cudaFree(unreachable);
}

// Negative and large indices that stay inside their arrays.
#include <cstdio>

__constant__ int weights[3] = {1, 2, 1};

struct Window {
    int count;
    int values[3];
};

__global__ void blur(const int* middle, int* out, int radius) {
    __shared__ int grid[4][8];
    int t = threadIdx.x, table[2][3];
    (&grid[0][0])[t] = middle[t - 16];
    __syncthreads();
    Window window{0};
    for (int k = -radius; k <= radius; k++) {
        window.values[window.count++] = (weights + 1)[k] * grid[t / 8][(t + k + 8) % 8];
    }
    for (int* cell = &table[0][0]; cell != &table[0][0] + 6; cell++) *cell = window.values[t % 3];
    out[t] = table[t % 2][t % 3];
}

int main() {
    int* data;
    cudaMallocManaged(&data, 64 * sizeof(int));
    for (int i = 0; i < 32; i++) data[i] = i;
    blur<<<1, 32>>>(data + 16, data + 32, 1);
    cudaDeviceSynchronize();
    printf("%d\n", data[63]);
    cudaFree(data);
}

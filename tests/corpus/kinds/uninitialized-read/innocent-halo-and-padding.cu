// Unwritten memory that is loaded, and never used.
#include <cstdio>

struct __align__(16) Item {
    char tag;
    int weight;
    double price;
};

__global__ void make(Item* items, float* padded) {
    int t = threadIdx.x;
    items[t].tag = 'a';
    items[t].weight = t;
    items[t].price = 0.5 * t;
    padded[t + 1] = t;
}

__global__ void copyItems(const Item* from, Item* to) { to[threadIdx.x] = from[threadIdx.x]; }

__global__ void smooth(const float* padded, float* out, int n) {
    __shared__ float tile[34];
    int t = threadIdx.x;
    for (int k = t; k < n + 2; k += blockDim.x) tile[k] = padded[k];
    __syncthreads();
    float left = tile[t], right = tile[t + 2], sum = tile[t + 1];
    if (t > 0) sum += left;
    sum += t < n - 1 ? right : 0.0f;
    out[t] = sum;
    float slope = right - left;
    if (t > 0 && t < n - 1) out[n + t] = slope;
}

int main() {
    const int n = 32;
    Item *items, *copies, host[n];
    float *padded, *out;
    cudaMalloc(&items, sizeof host);
    cudaMalloc(&copies, sizeof host);
    cudaMalloc(&padded, (n + 2) * sizeof(float));
    cudaMallocManaged(&out, 2 * n * sizeof(float));
    make<<<1, n>>>(items, padded);
    copyItems<<<1, n>>>(items, copies);
    smooth<<<1, n>>>(padded, out, n);
    cudaMemcpy(host, items, sizeof host, cudaMemcpyDeviceToHost);
    printf("%g %g\n", host[3].price, out[0]);
    cudaFree(items);
    cudaFree(copies);
    cudaFree(padded);
    cudaFree(out);
}

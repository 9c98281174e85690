__global__ void reverse(float* samples) {
    extern __shared__ float tile[];
    float* mine = samples + blockIdx.x * blockDim.x;
    tile[threadIdx.x] = mine[threadIdx.x];
    __syncthreads();
    mine[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

int main() {
    const int n = 16384;
    const size_t bytes = n * sizeof(float);
    float* samples;
    cudaMalloc(&samples, bytes);
    cudaMemset(samples, 0, bytes);
    reverse<<<n / 128, 128, bytes>>>(samples); // finding: shared-memory "65536 bytes"
    cudaFree(samples);
}

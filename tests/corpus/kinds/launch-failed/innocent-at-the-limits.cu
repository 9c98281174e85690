__global__ void mark(char* seen) {
    seen[blockIdx.x * blockDim.x + threadIdx.x] = 1;
}

int main() {
    char* seen;
    cudaMalloc(&seen, 4096);
    mark<<<4, 1024>>>(seen);
    mark<<<2048, 2>>>(seen);
    cudaFree(seen);
}

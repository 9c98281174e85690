// 1290 is the last int with a cube that fits, and the hash wraps on purpose.
__global__ void cube(int* cubes, unsigned* hashes, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) {
        return;
    }
    cubes[i] = i * i * i;
    hashes[i] = i * 2654435761u;
}

int main() {
    const int n = 1291;
    int* cubes;
    unsigned* hashes;
    cudaMalloc(&cubes, (size_t)n * sizeof(int));
    cudaMalloc(&hashes, (size_t)n * sizeof(unsigned));
    cube<<<(n + 255) / 256, 256>>>(cubes, hashes, n);
    cudaFree(cubes);
    cudaFree(hashes);
}

__global__ void cube(long long* cubes, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        cubes[i] = i * i * i; // finding: kernel "should reach 7988005999"
    }
}

int main() {
    const int n = 2000;
    long long* cubes;
    cudaMalloc(&cubes, n * sizeof(long long));
    cube<<<(n + 255) / 256, 256>>>(cubes, n);
    cudaFree(cubes);
}

__global__ void brighten(int* pixels, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        pixels[i] += 10;
    }
}

int main() {
    const int n = 300;
    int* pixels;
    cudaMalloc(&pixels, n * sizeof(int));
    cudaMemset(pixels, 0, n * sizeof(int));
    brighten<<<n / 128, 128>>>(pixels, n); // finding: short-grid "the last 44 of its 300" edit
    cudaFree(pixels);
}

__global__ void paint(int* wall) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    wall[y * 16 + x] = x + y;
}

int main() {
    int painted[16 * 16];
    int* wall;
    cudaMalloc(&wall, sizeof painted);
    paint<<<(2, 2), (8, 8)>>>(wall); // finding: - "`(2, 2)` is the comma operator" edit
    cudaMemcpy(painted, wall, sizeof painted, cudaMemcpyDeviceToHost);
    cudaFree(wall);
}

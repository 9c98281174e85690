// A quarter of the floats is as many bytes as there are floats.
__global__ void halve(float* depths) {
    depths[threadIdx.x] /= 2;
}

int main() {
    const int n = 64;
    const int quarter = n / 4;
    float measured[n] = {8};
    float* depths;
    cudaMalloc(&depths, n * sizeof(float));
    cudaMemset(depths, 0x3f, n * sizeof(float));
    for (int start = 0; start < n; start += quarter) {
        cudaMemcpy(depths + start, measured + start, quarter * sizeof(float), cudaMemcpyDefault);
    }
    halve<<<1, n>>>(depths);
    cudaMemcpy(measured, depths, sizeof(measured), cudaMemcpyDeviceToHost);
    cudaFree(depths);
}

#define SIDE 2048

int main() {
    static float image[SIDE][SIDE];
    float* row;
    cudaMalloc(&row, sizeof image[0]);
    cudaMemcpy(row, image[SIDE - 1], sizeof image[0], cudaMemcpyHostToDevice);
    cudaFree(row);
}

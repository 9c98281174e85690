int main() {
    float* rows;
    cudaMalloc(&rows, 4 * 32 * sizeof(float));
    for (int row = 0; row < 3; ++row) {
        cudaMemset(rows, 0, 32 * sizeof(float));
        rows += 32;
    }
    cudaFree(rows); // finding: interior "384 bytes into `rows`"
}

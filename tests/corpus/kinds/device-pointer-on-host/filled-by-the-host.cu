int main() {
    float* weights;
    cudaMalloc(&weights, 100 * sizeof(float));
    for (int i = 0; i < 100; ++i) {
        weights[i] = 0.5f * i; // finding: - "writes `weights["
    }
    cudaFree(weights);
}

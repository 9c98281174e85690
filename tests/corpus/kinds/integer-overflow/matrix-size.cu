int main() {
    int side = 50000;
    size_t bytes = side * side * sizeof(float); // finding: size "`side * side` should be 2500000000"
    float* matrix = nullptr;
    cudaMalloc(&matrix, bytes);
    cudaFree(matrix);
}

int main() {
    int* scratch;
    cudaMalloc(&scratch, 400); // finding: - "`scratch` (400 bytes)"
}

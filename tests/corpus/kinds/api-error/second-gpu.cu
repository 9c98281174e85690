int main() {
    cudaSetDevice(99); // finding: - "nothing checks for that"
}

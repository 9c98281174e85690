int main() {
    int* frame;
    for (int step = 0; step < 5; ++step) {
        cudaMalloc(&frame, 100); // finding: several "4 allocations (400 bytes)"
    }
    cudaFree(frame);
}

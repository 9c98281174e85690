int main() {
    const int n = 25;
    int* ranks;
    cudaMallocManaged(&ranks, n * sizeof(int));
    for (int i = 1; i <= n; ++i) {
        ranks[i] = i; // finding: buffer-overrun "writes `ranks[25]`, but `ranks` has 25 ints"
    }
    cudaFree(ranks);
}

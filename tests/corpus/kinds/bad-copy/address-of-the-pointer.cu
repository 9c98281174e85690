__global__ void tally(int* hits) {
    atomicAdd(hits, 1);
}

int main() {
    int* hits;
    cudaMalloc(&hits, sizeof(int));
    cudaMemset(&hits, 0, sizeof(int)); // finding: pointer-address "the pointer to `hits`" edit
    tally<<<1, 32>>>(hits);
    cudaFree(hits);
}

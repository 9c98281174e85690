__global__ void clear(int* votes) {
    votes[blockIdx.x * blockDim.x + threadIdx.x] = 0;
}

int main() {
    const int districts = 6;
    int* votes;
    cudaMalloc(&votes, districts * 32 * sizeof(int));
    dim3 grid, block(32);
    grid = (districts, 1, 1); // finding: variable "`grid` is 1 × 1 × 1, not 6 × 1 × 1" edit
    clear<<<grid, block>>>(votes);
    cudaFree(votes);
}

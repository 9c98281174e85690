#include <cstdio>

__global__ void number(int* tickets, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    tickets[i] = i + 1;
}

int main() {
    const int n = 1500;
    int last = 0;
    int* tickets;
    cudaMalloc(&tickets, n * sizeof(int));
    number<<<1, n>>>(tickets, n); // finding: threads-per-block "1500 threads in each block" edit
    cudaMemcpy(&last, tickets + n - 1, sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d\n", last);
    cudaFree(tickets);
}

// Three generations of launches, with a tail launch and a child that is refused.
#include <cstdio>

__global__ void grandchild(int* cells, int first) {
    cells[first + threadIdx.x] += 100;
}

__global__ void child(int* cells, char tag, int first) {
    cells[first + threadIdx.x] = tag + threadIdx.x;
    __syncthreads();
    if (threadIdx.x == 0) {
        grandchild<<<1, 2>>>(cells, first);
    }
}

__global__ void total(const int* cells, int* sum) {
    atomicAdd(sum, cells[threadIdx.x]);
}

__global__ void parent(int* cells, int* sum) {
    if (threadIdx.x < 3) {
        child<<<1, 8>>>(cells, 'a', 8 * threadIdx.x);
    } else if (threadIdx.x == 3) {
        child<<<1, 2000>>>(cells, 'b', 0);
    } else {
        total<<<1, 24, 0, cudaStreamTailLaunch>>>(cells, sum);
    }
}

int main() {
    int* cells;
    int* sum;
    cudaMalloc(&cells, 24 * sizeof(int));
    cudaMalloc(&sum, sizeof(int));
    cudaMemset(sum, 0, sizeof(int));
    parent<<<1, 5>>>(cells, sum);
    int result = 0;
    cudaMemcpy(&result, sum, sizeof result, cudaMemcpyDeviceToHost);
    printf("%d\n", result);
    cudaFree(cells);
    cudaFree(sum);
}

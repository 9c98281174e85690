#include <cstdio>

int n = 20;
int block_size = 20;

__global__ void add_point(int* score, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    score[i] += 1;
}

int main() {
  int* host = new int[n];
  for (int i = 0; i < n; i++)
    host[i] = i;
  size_t bytes = n * sizeof(int);

  int* score;
  cudaMalloc(&score, bytes);
  cudaMemcpy(score, host, bytes, cudaMemcpyHostToDevice);

  int blocks = (n + block_size - 1) / block_size;
  dim3 block(block_size, 1, 1);
  add_point<<<blocks, block>>>(score, n);

  cudaMemcpy(host, score, bytes, cudaMemcpyDeviceToHost);
  for (int i = 0; i < n; i++)
    printf("%d ", host[i]);
  printf("\n");
  cudaFree(score);
  delete[] host;
}

#include <cstdio>

int n = 524288;
int block_size = 512;

typedef float number;

__global__ void square(const number* input, number* squares,
                       int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    squares[i] = input[i] * input[i];
}

int main() {
  number* host = new number[n];
  for (int i = 0; i < n; i++)
    host[i] = i;

  number *input, *squares;
  cudaMalloc((void**)&input, n * sizeof(number));
  cudaMalloc((void**)&squares, n * sizeof(number));
  cudaMemcpy(input, host, n * sizeof(number),
             cudaMemcpyHostToDevice);

  int blocks = (n + block_size - 1) / block_size;
  square<<<blocks, block_size>>>(input, squares, n);
  cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess) {
    printf("launch failed: %s\n", cudaGetErrorName(error));
    return 1;
  }

  cudaMemcpy(host, squares, n * sizeof(number),
             cudaMemcpyDeviceToHost);
  printf("%d squared is %.0f\n", n - 1, (double)host[n - 1]);

  cudaFree(input);
  cudaFree(squares);
  delete[] host;
}

#include <cstdio>

int threads = 5;

__global__ void update(int* value) {
  int t = threadIdx.x;
  value[t] *= 2;
  if (t == 1) value[t] *= 0;
  if (t == 2) value[t] *= 10;
  if (t == 3) value[t] += 1;
  if (t == 4) value[t] -= 1;
}

int main() {
  int* host = new int[threads];
  for (int t = 0; t < threads; t++)
    host[t] = 10;
  size_t bytes = threads * sizeof(int);

  int* value;
  cudaMalloc(&value, bytes);
  cudaMemcpy(value, host, bytes, cudaMemcpyHostToDevice);

  update<<<1, threads>>>(value);

  cudaMemcpy(host, value, bytes, cudaMemcpyDeviceToHost);
  for (int t = 0; t < threads; t++)
    printf("%d\n", host[t]);
  cudaFree(value);
  delete[] host;
}

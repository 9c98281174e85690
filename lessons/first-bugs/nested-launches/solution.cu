#include <cstdio>

int parents = 4096;
int child_blocks = 128;
int child_threads = 32;

__global__ void child(unsigned* counter) {
  atomicAdd(counter, 2);
}

int main() {
  unsigned* counter;
  cudaMalloc(&counter, sizeof(unsigned));
  cudaMemset(counter, 0, sizeof(unsigned));

  child<<<parents * child_blocks, child_threads>>>(counter);
  printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));

  unsigned total;
  cudaMemcpy(&total, counter, sizeof(unsigned),
             cudaMemcpyDeviceToHost);
  printf("0x%x\n", total);
  cudaFree(counter);
}

// Pinned and registered memory are the host's, and within a kernel's reach.
#include <cstdio>

__global__ void copy(const int* from, int* to) { to[threadIdx.x] = from[threadIdx.x]; }

alignas(4096) int plain[1024];

int main() {
    int *pinned, *mapped;
    cudaMallocHost(&pinned, 32 * sizeof(int));
    for (int i = 0; i < 32; i++) pinned[i] = i;
    cudaHostRegister(plain, sizeof plain, cudaHostRegisterMapped);
    cudaHostGetDevicePointer(&mapped, plain, 0);
    copy<<<1, 32>>>(pinned, mapped);
    cudaDeviceSynchronize();
    printf("%d\n", plain[31]);
    cudaHostUnregister(plain);
    cudaFreeHost(pinned);
}

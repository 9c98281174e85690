// Each half is read once its own stream is done, while the other's work is still pending.
#include <cstdio>

__global__ void twice(int* half) {
    half[threadIdx.x] *= 2;
}

int main() {
    int *in, *out, *work;
    cudaMallocHost(&in, 64 * sizeof(int));
    cudaMallocManaged(&out, 64 * sizeof(int));
    cudaMalloc(&work, 64 * sizeof(int));
    cudaStream_t streams[2];
    cudaEvent_t done[2];
    for (int s = 0; s < 2; ++s) {
        for (int i = 0; i < 32; ++i) {
            in[32 * s + i] = i;
        }
        cudaStreamCreate(&streams[s]);
        cudaEventCreate(&done[s]);
        cudaMemcpyAsync(out + 32 * s, in + 32 * s, 32 * sizeof(int), cudaMemcpyDefault, streams[s]);
        twice<<<1, 32, 0, streams[s]>>>(out + 32 * s);
        cudaEventRecord(done[s], streams[s]);
    }
    printf("%d\n", in[5]);
    for (int s = 0; s < 2; ++s) {
        cudaEventSynchronize(done[s]);
        printf("%d\n", out[32 * s + 5]);
    }
    cudaFree(work);
    cudaFree(out);
    cudaFreeHost(in);
}

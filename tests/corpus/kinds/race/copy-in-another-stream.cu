// The kernel does not wait for the upload, which is in another stream.
#include <cstdio>

__global__ void twice(const int* in, int* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }

int main() {
    const int n = 64;
    int *host, *in, *out;
    cudaMallocHost(&host, n * sizeof(int));
    cudaMalloc(&in, n * sizeof(int));
    cudaMallocManaged(&out, n * sizeof(int));
    for (int i = 0; i < n; i++) host[i] = i;
    cudaStream_t upload, work;
    cudaStreamCreate(&upload);
    cudaStreamCreate(&work);
    cudaMemcpyAsync(in, host, n * sizeof(int), cudaMemcpyHostToDevice, upload); // finding: streams "`cudaMemcpyAsync` writes `in["
    twice<<<1, n, 0, work>>>(in, out);
    cudaDeviceSynchronize();
    printf("%d\n", out[n - 1]);
    cudaFreeHost(host);
    cudaFree(in);
    cudaFree(out);
}

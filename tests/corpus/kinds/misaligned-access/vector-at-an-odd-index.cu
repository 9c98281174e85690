// A float4 must start at a multiple of four floats.
#include <cstdio>

__global__ void addFours(const float* in, float* out) {
    float4 v = reinterpret_cast<const float4*>(in)[threadIdx.x]; // finding: - "at byte 4 of `in`"
    out[threadIdx.x] = v.x + v.y + v.z + v.w;
}

int main() {
    float *in, *out;
    cudaMallocManaged(&in, 36 * sizeof(float));
    cudaMallocManaged(&out, 8 * sizeof(float));
    addFours<<<1, 8>>>(in + 1, out);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}

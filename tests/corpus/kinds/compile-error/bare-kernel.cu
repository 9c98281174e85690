__global__ void scale(float* values, float factor, int n) { // finding: no-main "no `main`" edit
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        values[i] *= factor;
    }
}

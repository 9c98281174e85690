#define SIDE 4096

int main() {
    float image[SIDE][SIDE] = {}; // finding: stack-array "`image` takes 67108864 bytes"
    float* pixels;
    cudaMalloc(&pixels, sizeof image);
    cudaMemcpy(pixels, image, sizeof image, cudaMemcpyHostToDevice);
    cudaFree(pixels);
}

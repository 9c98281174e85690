// Each way of holding a device pointer that should give its buffer a name and a type.
#include <cstdint>
#include <vector>

struct Particle {
    float x, y, z;
};

struct Image {
    int width;
    unsigned char* pixels;
};

__constant__ short table[4] = {1, 2, 3, 4};
__managed__ double total;
long long* history;

__global__ void touch(float* prices) {
    prices[0] = table[threadIdx.x];
    total = 2.5;
}

template <typename T> T* upload(int count) {
    T* made;
    cudaMalloc(&made, count * sizeof(T));
    return made;
}

int main() {
    Particle* cloud;
    cudaMalloc((void**)&cloud, 2 * sizeof(Particle));
    Image image;
    cudaMalloc(reinterpret_cast<void**>(&image.pixels), 5);
    uint16_t* halves[2];
    cudaMalloc(&halves[1], 6);
    cudaMallocManaged(&history, 16);
    float* prices = upload<float>(1);
    void* raw;
    cudaMalloc(&raw, 28);
    int* cast = static_cast<int*>(raw);
    std::vector<float*> layers(1);
    cudaMalloc(&layers[0], 4);
    touch<<<1, 1>>>(prices);
    cudaMemset(cast, 0, 28);
    cudaDeviceSynchronize();
}

// The benchmark's kernels; kernels.cl has the same ones. Arguments: a kernel's name and its size.
#include <cstdlib>
#include <string>

__global__ void square(const float* in, float* out) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[i] * in[i];
}

__global__ void matrix_product(const float* a, const float* b, float* c, int n) {
    __shared__ float a_tile[16][16], b_tile[16][16];
    const int x = threadIdx.x, y = threadIdx.y;
    const int row = blockIdx.y * 16 + y, column = blockIdx.x * 16 + x;
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        a_tile[y][x] = a[row * n + start + x];
        b_tile[y][x] = b[(start + y) * n + column];
        __syncthreads();
        for (int k = 0; k < 16; ++k) {
            sum += a_tile[y][k] * b_tile[k][x];
        }
        __syncthreads();
    }
    c[row * n + column] = sum;
}

__global__ void reduction(const float* in, float* sums) {
    __shared__ float partial[256];
    const int t = threadIdx.x;
    partial[t] = in[blockIdx.x * blockDim.x + t];
    __syncthreads();
    for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
        if (t < stride) {
            partial[t] += partial[t + stride];
        }
        __syncthreads();
    }
    if (t == 0) {
        sums[blockIdx.x] = partial[0];
    }
}

__global__ void histogram(const unsigned* in, unsigned* bins) {
    __shared__ unsigned counts[256];
    const int t = threadIdx.x;
    counts[t] = 0;
    __syncthreads();
    atomicAdd(&counts[in[blockIdx.x * blockDim.x + t] * 2654435761u >> 24], 1);
    __syncthreads();
    atomicAdd(&bins[t], counts[t]);
}

__global__ void stencil(const float* in, float* out, int n) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    const int i = y * n + x;
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) {
        out[i] = 0.2f * (in[i] + in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
    } else {
        out[i] = in[i];
    }
}

__global__ void mandelbrot(int* steps, int n) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    const float c_real = 3.0f * x / n - 2, c_imaginary = 3.0f * y / n - 1.5f;
    float real = 0, imaginary = 0;
    int step = 0;
    for (; step < 256 && real * real + imaginary * imaginary < 4; ++step) {
        const float next = real * real - imaginary * imaginary + c_real;
        imaginary = 2 * real * imaginary + c_imaginary;
        real = next;
    }
    steps[y * n + x] = step;
}

template <typename T> T* allocate(int count) {
    T* memory;
    cudaMalloc(&memory, count * sizeof(T));
    return memory;
}

// 0, 1, 2…
template <typename T> T* counting(int count) {
    T* values = static_cast<T*>(malloc(count * sizeof(T)));
    for (int i = 0; i < count; ++i) {
        values[i] = i;
    }
    T* memory = allocate<T>(count);
    cudaMemcpy(memory, values, count * sizeof(T), cudaMemcpyHostToDevice);
    free(values);
    return memory;
}

int main(int, char** arguments) {
    const std::string kernel = arguments[1];
    const int n = atoi(arguments[2]);
    const dim3 tiles(n / 16, n / 16), tile(16, 16);
    if (kernel == "square") {
        square<<<n / 256, 256>>>(counting<float>(n), allocate<float>(n));
    } else if (kernel == "matrix_product") {
        matrix_product<<<tiles, tile>>>(counting<float>(n * n), counting<float>(n * n),
                                        allocate<float>(n * n), n);
    } else if (kernel == "reduction") {
        reduction<<<n / 256, 256>>>(counting<float>(n), allocate<float>(n / 256));
    } else if (kernel == "histogram") {
        histogram<<<n / 256, 256>>>(counting<unsigned>(n), counting<unsigned>(256));
    } else if (kernel == "stencil") {
        stencil<<<tiles, tile>>>(counting<float>(n * n), allocate<float>(n * n), n);
    } else if (kernel == "mandelbrot") {
        mandelbrot<<<tiles, tile>>>(allocate<int>(n * n), n);
    }
    return cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess;
}

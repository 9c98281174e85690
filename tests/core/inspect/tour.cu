// One program for all the tests of core/inspect, so that it is compiled once: `scene` picks a part.
#include <cstdio>
#include <vector>

int scene = 0;
int n = 300;

#define WIDTH 8
constexpr int BLOCK = 8 * WIDTH;

struct Point {
    float x, y;
};

__global__ void square(const float* in, float* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        out[i] = in[i] * in[i];
    }
}

__global__ void reduce(const float* in, float* sums, bool waits) {
    __shared__ float part[BLOCK];
    int t = threadIdx.x;
    part[t] = in[blockIdx.x * BLOCK + t];
    if (waits)
        __syncthreads();
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        if (t < half) {
            part[t] += part[t + half];
        }
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = part[0];
}

__device__ int twice(int v) { return v * 2; }

__device__ int factorial(int k) {
    if (k < 2) {
        return 1;
    }
    int rest = factorial(k - 1);
    return k * rest;
}

__device__ __forceinline__ void shift(Point& p, const Point& by) {
    p.x += by.x;
}

template <typename T, int K> __global__ void mixture(const T* in, T* out, Point origin) {
    int i = threadIdx.x, unused = 7;
    const T* from = in + i;
    T decoy = in[0];
    T sum = 0;
    for (int j = 0; j < K; ++j) sum += from[j] * twice(j);
    Point p = {sum, 2};
    shift(p, origin);
    bool odd = i % 2;
    if (odd && i < WIDTH)
        sum = -1;
    else
        sum += factorial(3);
    int left = i;
    do {
        left -= 4;
    } while (left > 0);
    out[i] = sum +
             p.x;
    out[i + 32] = decoy + left + unused;
}

__global__ void count(const float* in, int* total) {
    if (in[threadIdx.x] > 1) {
        atomicAdd(total, 2);
    }
}

__global__ void window(const float* in, float* out) {
    float sum = 0;
    for (int k = 0; k < 3; ++k) {
        sum += in[threadIdx.x + k];
    }
    out[threadIdx.x] = sum;
}

__device__ void exchange(int& a, int& b) { int t = a; a = b; b = t; }

__global__ void crowded(float* out, int n) {
    int i = threadIdx.x;
    if (i >= n ||
        i > 5) return;
    const bool inner = i > 0 && i < 3;
    int z;
    if (i > 2) z = 1; else if (inner) z = 2; else z = 3;
    int sum = 0;
    for (int k = 0; k < z; k++) sum += k + 1;
    auto plus = [&](int v) { return v + 1; };
    exchange(sum, z);
    out[i] = plus(z);
}

__device__ float fetch(const float* from, int at) { return from[at]; }
__device__ void put(float* to, float value) { *to = value; }

__global__ void gather(const float* in, float* out, int n) {
    int i = threadIdx.x;
    float kept[3];
    for (int k = 0; k < 3; ++k) kept[k] = fetch(in, 10 * k + i);
    float x = in[40];
    out[32 + i] = x;
    x = in[(int)in[50 + i] + 100];
    if (in[60] > 0) put(out + i, x + kept[i % 3]);
    float sum = 0;
    for (int k = i; k < n; k += 100) {
        sum += in[k];
        out[64 + k / 100 * 8 + i] = sum;
    }
    float best = in[70];
    for (int k = 1; k < 3; ++k) {
        float next = in[70 + k % 2 * 5 + k];
        if (next > best) best = next;
    }
    float z = in[80];
    for (int turn = 0; turn < n && z * z < 1e9f; ++turn) z = z * z + 1;
    out[128 + i] = best;
    out[160 + i] = z;
    out[192 + i] = sinf(z);
}

__global__ void warp_sum(const float* in, float* out) {
    float v = in[threadIdx.x];
    out[32 + threadIdx.x] = __shfl_xor_sync(~0u, v, 3);
    for (int offset = 4; offset > 0; offset /= 2) v += __shfl_down_sync(~0u, v, offset);
    if (threadIdx.x % 8 == 0) out[threadIdx.x / 8] = v;
}

template <typename T, int ROWS> __global__ void tiles(const T* in, T* out) {
    __shared__ T tile[ROWS][WIDTH + 1];
    tile[threadIdx.y][threadIdx.x] = in[threadIdx.y * WIDTH + threadIdx.x];
    __syncthreads();
    out[threadIdx.y * WIDTH + threadIdx.x] = tile[ROWS - 1 - threadIdx.y][threadIdx.x];
}

struct Tally {
    float sum;
    int count;
    __device__ void add(float x) {
        sum += x * count;
        this->count = this->count + 1;
    }
};

__global__ void objects(const float* in, float* out, int n) {
    int i = threadIdx.x;
    int step = 3;
    bool first = i == 0;
    auto near = [&](int d) {
        return in[i + d * step];
    };
    auto far = [=](int d) {
        return d * n + i;
    };
    Tally tally{0, 2};
    tally.add(near(1));
    if (!first) out[i] = far(2) + tally.sum;
}

__global__ void atomics(int* total, float* halves, float* out) {
    atomicCAS(total, 0, 7);
    atomicCAS(total, 1, 9);
    // An atomicAdd of the __half2 (0.1, 700.5), without the time that its header takes to compile.
    asm volatile("red.add.noftz.f16x2 [%0], %1;" ::"l"(halves), "r"(0x61792e66) : "memory");
    out[threadIdx.x] = 1;
}

__global__ void rounds(const float* in, float* out, int count) {
    __shared__ float stage[BLOCK];
    float sum = 0;
    for (int round = 0; round < count; ++round) {
        stage[threadIdx.x] = in[round * BLOCK + threadIdx.x];
        __syncthreads();
        sum += stage[BLOCK - 1 - threadIdx.x];
    }
    out[threadIdx.x] = sum;
}

int main() {
    std::vector<float> host(n);
    for (int i = 0; i < n; ++i) {
        host[i] = i % 1000;
    }
    float *in, *out, *copy;
    int* total;
    cudaMalloc(&in, n * sizeof(float));
    cudaMalloc(&out, n * sizeof(float));
    cudaMalloc(&copy, n * sizeof(float));
    cudaMalloc(&total, sizeof(int));
    cudaMemcpy(in, host.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    if (scene == 0) {
        square<<<(n + 127) / 128, 128>>>(in, out, n);
    } else if (scene == 1 || scene == 2) {
        square<<<3, 128>>>(in, out, n);
        cudaMemcpy(copy, out + 1, 128 * sizeof(float), cudaMemcpyDeviceToDevice);
        reduce<<<2, BLOCK>>>(copy, out, scene == 1);
    } else if (scene == 3) {
        mixture<float, 2><<<1, 8>>>(in, out, Point{10, 20});
    } else if (scene == 4) {
        count<<<1, 5>>>(in, total);
    } else if (scene == 5) {
        window<<<1, n>>>(in, out);
    } else if (scene == 6) {
        square<<<1, 128>>>(in, out, n);
    } else if (scene == 7) {
        square<<<1, 2048>>>(in, out, n);
    } else if (scene == 8) {
        crowded<<<1, 4>>>(out, n);
    } else if (scene == 9) {
        gather<<<1, 4>>>(in, out, n);
    } else if (scene == 10) {
        warp_sum<<<1, 32>>>(in, out);
    } else if (scene == 11) {
        tiles<float, 4><<<1, dim3(WIDTH, 4)>>>(in, out);
    } else if (scene == 12) {
        objects<<<1, 4>>>(in, out, n);
    } else if (scene == 13) {
        cudaMemset(total, 0, sizeof(int));
        atomics<<<1, 5>>>(total, in, out);
    } else if (scene == 14) {
        rounds<<<1, BLOCK>>>(in, out, 2);
    }
    cudaMemcpy(host.data(), out, (scene == 3 ? 8 : n) * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(in);
}

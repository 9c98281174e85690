// Misuses of the runtime API, each with the code that it returns. It ends with a sticky error.
#include <cstdio>
#include <thread>

#define SHOW(...) show(#__VA_ARGS__, (__VA_ARGS__))
#define LAUNCH(...) show(#__VA_ARGS__, (__VA_ARGS__, cudaPeekAtLastError()))

void show(const char* call, cudaError_t error) {
    printf("%s: %d, last %d\n", call, error, cudaGetLastError());
}

__global__ void store(int* to) {
    if (to != nullptr) {
        printf("storing\n");
        *to = 1;
    }
}

__global__ void __launch_bounds__(128) bounded() {}

__global__ void with_shared(int* to) {
    __shared__ int tile[1024];
    tile[threadIdx.x] = 1;
    __syncthreads();
    if (to != nullptr) {
        *to = tile[5];
    }
}

__device__ int symbol[16];
int host[4096];
int *device, *other, *managed, *pinned;
void* result;
size_t size;
int number;
cudaStream_t stream;

constexpr auto to_device = cudaMemcpyHostToDevice;
constexpr auto to_host = cudaMemcpyDeviceToHost;
constexpr auto on_device = cudaMemcpyDeviceToDevice;
constexpr auto on_host = cudaMemcpyHostToHost;

void launches() {
    LAUNCH(store<<<0, 1>>>(nullptr));
    LAUNCH(store<<<1, 0>>>(nullptr));
    LAUNCH(store<<<1, 1025>>>(nullptr));
    LAUNCH(store<<<1, dim3(32, 33)>>>(nullptr));
    LAUNCH(store<<<1, dim3(1, 1, 65)>>>(nullptr));
    LAUNCH(store<<<dim3(1, 65536), 1>>>(nullptr));
    LAUNCH(store<<<0x80000000u, 1>>>(nullptr));
    LAUNCH(with_shared<<<1, 1, 45056>>>(nullptr));
    LAUNCH(with_shared<<<1, 1, 45057>>>(nullptr));
    LAUNCH(bounded<<<1, 129>>>());
    SHOW(cudaFuncSetAttribute(store, cudaFuncAttributeMaxDynamicSharedMemorySize, 232449));
    SHOW(cudaFuncSetAttribute(store, cudaFuncAttributeMaxDynamicSharedMemorySize, 232448));
    LAUNCH(store<<<1, 1, 232448>>>(nullptr));
    SHOW(cudaFuncSetAttribute(store, cudaFuncAttributeMaxDynamicSharedMemorySize, 100));
    LAUNCH(store<<<1, 1, 101>>>(nullptr));
    SHOW(cudaFuncSetAttribute(store, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
    int* nowhere = nullptr;
    void* arguments[] = {&nowhere};
    SHOW(cudaLaunchKernel((void*)show, 1, 1, arguments, 0, 0));
    SHOW(cudaLaunchKernel((void*)nullptr, 1, 1, arguments, 0, 0));
    SHOW(cudaLaunchCooperativeKernel((void*)store, 265, 1024, arguments, 0, 0));
    SHOW(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&number, store, 0, 0));
}

void allocations() {
    SHOW(cudaMalloc(&result, 0));
    SHOW(cudaMalloc(&result, size_t(1) << 40));
    SHOW(cudaMalloc(&result, size_t(-4)));
    SHOW(cudaMalloc((void**)nullptr, 4));
    SHOW(cudaMallocManaged(&result, 4, 0));
    SHOW(cudaHostAlloc(&result, 4, 99));
    SHOW(cudaFree(nullptr));
    SHOW(cudaFree(host));
    SHOW(cudaFree(device + 1));
    SHOW(cudaFree(pinned));
    SHOW(cudaFreeHost(device));
    SHOW(cudaFreeHost(managed));
    SHOW(cudaFreeHost(host));
    SHOW(cudaFreeAsync(host, stream));
    SHOW(cudaMalloc(&result, 4));
    SHOW(cudaFree(result));
    SHOW(cudaFree(result));
    SHOW(cudaMemset(result, 0, 4));
    SHOW(cudaMemcpy(host, result, 4, to_host));
    SHOW(cudaHostGetDevicePointer(&result, host, 0));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaHostRegister(host, 100, 0));
    SHOW(cudaHostRegister(host, 100, 0));
    SHOW(cudaHostUnregister(host));
    SHOW(cudaHostRegister(pinned, 100, 0));
}

void copies() {
    SHOW(cudaMemcpy(device, host, 1001, to_device));
    SHOW(cudaMemcpy(host, device + 1, 1000, to_host));
    SHOW(cudaMemcpy(device, host, size_t(-4), to_device));
    SHOW(cudaMemcpy(managed, host, 1001, to_device));
    for (const cudaMemcpyKind kind : {on_host, to_device, to_host, on_device, cudaMemcpyDefault}) {
        printf("kind %d:", kind);
        for (int* to : {host, device, managed, pinned}) {
            for (int* from : {host, other, managed, pinned}) {
                printf(" %d", cudaMemcpy(to, from + 8, 4, kind));
            }
        }
        printf(", last %d\n", cudaGetLastError());
    }
    SHOW(cudaMemcpy(nullptr, host, 4, to_device));
    SHOW(cudaMemcpy(device, nullptr, 4, to_device));
    SHOW(cudaMemcpy(nullptr, nullptr, 0, to_host));
    SHOW(cudaMemcpy(device, host, 4, cudaMemcpyKind(7)));
    SHOW(cudaMemcpy2D(device, 8, host, 16, 16, 2, to_device));
    SHOW(cudaMemcpy2D(device, 16, host, 8, 16, 1, to_device));
    SHOW(cudaMemcpy2D(device, 512, host, 16, 16, 3, to_device));
    SHOW(cudaMemcpy2D(device, 512, host, 16, 16, 2, to_device));
    SHOW(cudaMemset(device, 0, 1001));
    SHOW(cudaMemset(&device, 0, 4));
    SHOW(cudaMemset(nullptr, 0, 0));
    SHOW(cudaMemset(pinned, 0, 4));
    SHOW(cudaMemset2D(device, 8, 0, 16, 2));
    SHOW(cudaMemcpyToSymbol(symbol, host, 65));
    SHOW(cudaMemcpyToSymbol(symbol, host, 64, 4));
    SHOW(cudaMemcpyToSymbol(host, host, 4));
    SHOW(cudaMemcpyToSymbol("symbol", host, 4));
    SHOW(cudaMemcpyToSymbol(symbol, host, 4, 0, to_host));
    SHOW(cudaMemcpyFromSymbol(host, symbol, 4, 0, to_device));
    SHOW(cudaMemcpy(symbol, host, 4, to_device));
    SHOW(cudaGetSymbolSize(&size, host));
}

void devices_and_handles() {
    SHOW(cudaSetDevice(1));
    SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 1));
    SHOW(cudaDeviceGetAttribute(&number, cudaDeviceAttr(999), 0));
    SHOW(cudaDeviceCanAccessPeer(&number, 0, 1));
    SHOW(cudaDeviceEnablePeerAccess(0, 0));
    SHOW(cudaDeviceDisablePeerAccess(0));
    SHOW(cudaDeviceSetLimit(cudaLimitDevRuntimeSyncDepth, 4));
    SHOW(cudaDeviceSetLimit(cudaLimitStackSize, 5000000));
    SHOW(cudaGetDeviceCount(nullptr));
    cudaEvent_t timed, untimed;
    float milliseconds;
    SHOW(cudaEventCreate(&timed));
    SHOW(cudaEventCreateWithFlags(&untimed, 99));
    SHOW(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
    SHOW(cudaEventElapsedTime(&milliseconds, timed, timed));
    SHOW(cudaEventQuery(timed));
    SHOW(cudaStreamWaitEvent(stream, timed));
    SHOW(cudaEventRecord(timed));
    SHOW(cudaEventRecord(untimed));
    SHOW(cudaEventSynchronize(untimed));
    SHOW(cudaEventElapsedTime(&milliseconds, timed, untimed));
    SHOW(cudaEventElapsedTime(nullptr, timed, timed));
    SHOW(cudaEventRecord(nullptr));
    SHOW(cudaStreamDestroy(nullptr));
    cudaSetDevice(4);
    std::thread([] { SHOW(cudaPeekAtLastError()); }).join();
    SHOW(cudaDeviceSynchronize());
}

void sticky_error() {
    LAUNCH(store<<<1, 1>>>((int*)8));
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaPeekAtLastError());
    SHOW(cudaGetDeviceCount(&number));
    SHOW(cudaSetDevice(0));
    SHOW(cudaMalloc(&result, 4));
    SHOW(cudaFree(nullptr));
    SHOW(cudaMemcpy(host, device, 4, to_host));
    SHOW(cudaMemcpy(host, device, 0, to_host));
    SHOW(cudaStreamQuery(stream));
    LAUNCH(store<<<1, 1>>>(nullptr));
    SHOW(cudaDeviceReset());
    SHOW(cudaMalloc(&result, 4));
}

int main() {
    cudaMalloc(&device, 1000);
    cudaMalloc(&other, 1000);
    cudaMallocManaged(&managed, 1000);
    cudaMallocHost(&pinned, 1000);
    cudaStreamCreate(&stream);
    launches();
    allocations();
    copies();
    devices_and_handles();
    sticky_error();
}

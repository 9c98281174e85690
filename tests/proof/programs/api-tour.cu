// Each family of the runtime API, used rightly.
#include <cstdio>
#include <thread>
#include <vector>

__constant__ int offsets[4] = {1, 2, 3, 4};
__managed__ int visits = 40;
namespace tally {
__device__ long long total;
}

__global__ void add(int* values, int count, int amount) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        values[i] += amount;
    }
}

__global__ void use_variables() {
    atomicAdd(&visits, 1);
    atomicAdd((unsigned long long*)&tally::total, offsets[threadIdx.x]);
}

__global__ void mark_volume(cudaPitchedPtr volume) {
    char* row = (char*)volume.ptr + (threadIdx.z * volume.ysize + threadIdx.y) * volume.pitch;
    ((int*)row)[threadIdx.x] += 100 * threadIdx.z + 10 * threadIdx.y + threadIdx.x;
}

__global__ void __launch_bounds__(256) reverse(int* values) {
    __shared__ int fixed[1024];
    extern __shared__ int sized[];
    fixed[threadIdx.x] = sized[20000 + threadIdx.x] = values[threadIdx.x];
    __syncthreads();
    values[threadIdx.x] = fixed[blockDim.x - 1 - threadIdx.x] + sized[20000];
}

__global__ void say(int number) {
    printf("kernel %d\n", number);
}

void print(const char* title, const int* values, int count) {
    printf("%s:", title);
    for (int i = 0; i < count; ++i) {
        printf(" %d", values[i]);
    }
    printf("\n");
}

void queries() {
    cudaDeviceProp p;
    cudaGetDeviceProperties(&p, 0);
    printf("%s %d.%d, %d SMs of %d threads, warp %d\n", p.name, p.major, p.minor,
           p.multiProcessorCount, p.maxThreadsPerMultiProcessor, p.warpSize);
    printf("shared %zu %zu %zu, constant %zu, L2 %d, bus %d\n", p.sharedMemPerBlock,
           p.sharedMemPerBlockOptin, p.sharedMemPerMultiprocessor, p.totalConstMem, p.l2CacheSize,
           p.memoryBusWidth);
    print("block", p.maxThreadsDim, 3);
    print("grid", p.maxGridSize, 3);
    print("texture", p.maxTexture3D, 3);
    for (const cudaLimit limit : {cudaLimitStackSize, cudaLimitPrintfFifoSize,
                                  cudaLimitMallocHeapSize, cudaLimitDevRuntimePendingLaunchCount}) {
        size_t first, small;
        cudaDeviceGetLimit(&first, limit);
        cudaDeviceSetLimit(limit, 17);
        cudaDeviceGetLimit(&small, limit);
        cudaDeviceSetLimit(limit, first);
        printf("limit %d: %zu, and %zu for 17\n", limit, first, small);
    }
}

void occupancy() {
    cudaFuncAttributes attributes;
    cudaFuncGetAttributes(&attributes, reverse);
    printf("reverse: shared %zu and %d, threads %d, PTX %d\n", attributes.sharedSizeBytes,
           attributes.maxDynamicSharedSizeBytes, attributes.maxThreadsPerBlock,
           attributes.ptxVersion);
    for (const size_t shared : {0, 6000, 20000, 49152}) {
        int blocks[6], count = 0;
        for (const int threads : {32, 96, 200, 1025}) {
            cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks[count++], reverse, threads,
                                                          shared);
        }
        cudaOccupancyMaxPotentialBlockSize(&blocks[4], &blocks[5], add, shared);
        print("occupancy", blocks, 6);
    }
    for (const int blocks : {1, 5, 8}) {
        size_t shared = 0;
        cudaOccupancyAvailableDynamicSMemPerBlock(&shared, reverse, blocks, 128);
        printf("room with %d blocks: %zu\n", blocks, shared);
    }
}

void variables() {
    const int changed[2] = {30, 40};
    cudaMemcpyToSymbol(offsets, changed, sizeof changed, 2 * sizeof(int));
    visits += 1;
    use_variables<<<2, 4>>>();
    void* address;
    size_t size;
    long long total;
    cudaGetSymbolAddress(&address, tally::total);
    cudaGetSymbolSize(&size, tally::total);
    cudaMemcpy(&total, address, size, cudaMemcpyDefault);
    printf("total %lld in %zu bytes, visits %d\n", total, size, visits);
}

void volumes() {
    const cudaExtent extent = make_cudaExtent(3 * sizeof(int), 2, 2);
    cudaPitchedPtr volume;
    cudaMalloc3D(&volume, extent);
    cudaMemset3D(volume, 0, extent);
    cudaMemset2D(volume.ptr, volume.pitch, 1, 1, 2);
    mark_volume<<<1, dim3(3, 2, 2)>>>(volume);
    int corner[8] = {};
    cudaMemcpy3DParms copy = {};
    copy.srcPtr = volume;
    copy.srcPos = make_cudaPos(sizeof(int), 0, 0);
    copy.dstPtr = make_cudaPitchedPtr(corner, 2 * sizeof(int), 2, 2);
    copy.extent = make_cudaExtent(2 * sizeof(int), 2, 2);
    copy.kind = cudaMemcpyDeviceToHost;
    cudaMemcpy3D(&copy);
    print("corner", corner, 8);
    cudaMemcpy2D(corner, sizeof(int), volume.ptr, volume.pitch, sizeof(int), 4,
                 cudaMemcpyDeviceToHost);
    print("column", corner, 4);
    printf("pitch %zu\n", volume.pitch);
    cudaFree(volume.ptr);
}

void kinds_of_memory() {
    static int registered[4] = {1, 2, 3, 4};
    int *mapped, *managed, *alias;
    cudaHostAlloc(&mapped, sizeof registered, cudaHostAllocMapped);
    cudaMallocManaged(&managed, sizeof registered);
    cudaHostRegister(registered, sizeof registered, cudaHostRegisterMapped);
    cudaHostGetDevicePointer(&alias, registered, 0);
    for (int i = 0; i < 4; ++i) {
        mapped[i] = managed[i] = 10 * i;
    }
    for (int* values : {mapped, managed, alias}) {
        add<<<1, 32>>>(values, 4, 5);
        cudaDeviceSynchronize();
        cudaPointerAttributes attributes;
        cudaPointerGetAttributes(&attributes, values + 1);
        printf("type %d", attributes.type);
        print("", values, 4);
    }
    cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000);
    reverse<<<1, 4, 100000>>>(managed);
    cudaDeviceSynchronize();
    print("reversed", managed, 4);
    cudaHostUnregister(registered);
    cudaFreeHost(mapped);
    cudaFree(managed);
}

void streams() {
    cudaStream_t first, second;
    cudaEvent_t start, filled;
    cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
    cudaStreamCreateWithPriority(&second, cudaStreamNonBlocking, -99);
    cudaEventCreate(&start);
    cudaEventCreate(&filled);
    cudaMemPool_t pool;
    unsigned long long threshold = 1 << 20;
    cudaDeviceGetDefaultMemPool(&pool, 0);
    cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold);
    int *values, *pinned;
    cudaMallocHost(&pinned, 4 * sizeof(int));
    cudaEventRecord(start, first);
    cudaMallocAsync(&values, 4 * sizeof(int), first);
    cudaMemsetAsync(values, 0, 4 * sizeof(int), first);
    add<<<1, 4, 0, first>>>(values, 3, 7);
    cudaEventRecord(filled, first);
    cudaStreamWaitEvent(second, filled);
    cudaLaunchConfig_t configuration = {1, 4, 0, second};
    cudaLaunchKernelEx(&configuration, add, values, 2, 100);
    cudaMemcpyAsync(pinned, values, 4 * sizeof(int), cudaMemcpyDeviceToHost, second);
    cudaLaunchHostFunc(
        second, [](void* data) { print("host function", (int*)data, 4); }, pinned);
    cudaStreamAddCallback(
        second, [](cudaStream_t, cudaError_t status, void*) { printf("callback %d\n", status); },
        nullptr, 0);
    cudaFreeAsync(values, second);
    cudaStreamSynchronize(second);
    float milliseconds = 0;
    int priority;
    cudaEventElapsedTime(&milliseconds, start, filled);
    cudaStreamGetPriority(second, &priority);
    printf("time passed %d, priority %d, idle %d\n", milliseconds > 0, priority,
           cudaStreamQuery(first));
    cudaStreamDestroy(first);
    cudaStreamDestroy(second);
    cudaFreeHost(pinned);
}

void host_threads() {
    int sums[4] = {};
    std::vector<std::thread> workers;
    for (int worker = 0; worker < 4; ++worker) {
        workers.emplace_back([worker, &sums] {
            int* value;
            cudaMalloc(&value, sizeof(int));
            cudaMemsetAsync(value, 0, sizeof(int), cudaStreamPerThread);
            for (int round = 0; round < 20; ++round) {
                add<<<1, 1, 0, cudaStreamPerThread>>>(value, 1, worker + 1);
            }
            cudaMemcpyAsync(&sums[worker], value, sizeof(int), cudaMemcpyDeviceToHost,
                            cudaStreamPerThread);
            cudaStreamSynchronize(cudaStreamPerThread);
            cudaFree(value);
        });
    }
    for (std::thread& worker : workers) {
        worker.join();
    }
    print("threads", sums, 4);
}

// A kernel's text comes out at the next call that waits.
void printing() {
    int *device, value = 0;
    cudaMalloc(&device, sizeof value);
    say<<<1, 1>>>(1);
    say<<<1, 1>>>(2);
    cudaMemset(device, 0, sizeof value);
    printf("after two launches and a memset\n");
    cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost);
    printf("after a copy\n");
    say<<<1, 1>>>(3);
    cudaFree(device);
    printf("after a free\n");
    say<<<1, 1>>>(4);
    cudaDeviceReset();
    int fresh[4];
    cudaMemcpyFromSymbol(fresh, offsets, sizeof fresh);
    print("after a reset", fresh, 4);
}

int main() {
    for (void (*part)() : {queries, occupancy, variables, volumes, kinds_of_memory, streams,
                           host_threads, printing}) {
        part();
        printf("-- %s\n", cudaGetErrorName(cudaGetLastError()));
    }
}

// The runtime behind the probe: NVIDIA's, or the simulator's.
#pragma once

#include "core/base/cuda_error.h"
#include "core/recording/buffer.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>

// The definition of a function that the probe's own one hides.
#define WARPGLASS_NEXT(function)                                                                   \
    ([] {                                                                                          \
        static const auto next =                                                                   \
            reinterpret_cast<decltype(&::function)>(dlsym(RTLD_NEXT, WARPGLASS_TEXT(function)));   \
        return next;                                                                               \
    }())
// A second step, so that a name which CUDA's header maps to another ("_v2") is mapped first.
#define WARPGLASS_TEXT(name) #name

#define WARPGLASS_EXPORT extern "C" __attribute__((visibility("default")))

namespace warpglass::probe {

[[nodiscard]] inline Address address_of(const volatile void* pointer) {
    return reinterpret_cast<Address>(pointer);
}

[[nodiscard]] inline const char* error_name(CudaError error) {
    return WARPGLASS_NEXT(cudaGetErrorName)(static_cast<cudaError_t>(error));
}

} // namespace warpglass::probe

// The calls that nvcc writes into a program, which no public header declares.
// NOLINTBEGIN(readability-redundant-declaration)
WARPGLASS_EXPORT void** __cudaRegisterFatBinary(void* wrapper);
WARPGLASS_EXPORT void __cudaRegisterFunction(void** module, const char* host_function,
                                             char* device_function, const char* name,
                                             int thread_limit, uint3* thread, uint3* block,
                                             dim3* block_shape, dim3* grid_shape, int* warp_width);
WARPGLASS_EXPORT void __cudaRegisterVar(void** module, char* shadow, char* device_address,
                                        const char* name, int external, size_t bytes, int constant,
                                        int global);
WARPGLASS_EXPORT void __cudaRegisterManagedVar(void** module, void** shadow, char* device_address,
                                               const char* name, int external, size_t bytes,
                                               int constant, int global);
extern "C" char __cudaInitModule(void** module);
WARPGLASS_EXPORT unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes,
                                                      CUstream_st* stream);
WARPGLASS_EXPORT cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block,
                                                        size_t* shared_bytes, void* stream);
WARPGLASS_EXPORT cudaError_t __cudaGetKernel(CUkern_st** kernel, const void* host_function);
WARPGLASS_EXPORT cudaError_t __cudaLaunchKernel(CUkern_st* kernel, dim3 grid, dim3 block,
                                                void** arguments, size_t shared_bytes,
                                                cudaStream_t stream);
// NOLINTEND(readability-redundant-declaration)

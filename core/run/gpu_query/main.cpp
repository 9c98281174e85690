// Asks the NVIDIA driver about its devices, and writes a GpuReport to standard output.
#include "core/recording/wire.h"
#include "core/run/gpu.h"

#include <cuda.h>
#include <dlfcn.h>

#include <array>
#include <cstdio>

namespace {

using warpglass::DeviceProfile;
using warpglass::run::GpuReport;

// The second step lets cuda.h map a name to its current version first.
#define WARPGLASS_NAME(function) #function
#define WARPGLASS_DRIVER(function)                                                                 \
    reinterpret_cast<decltype(&(function))>(dlsym(driver, WARPGLASS_NAME(function)))

std::uint32_t attribute_of(void* driver, CUdevice device, CUdevice_attribute attribute) {
    int value = 0;
    WARPGLASS_DRIVER(cuDeviceGetAttribute)(&value, attribute, device);
    return static_cast<std::uint32_t>(value);
}

DeviceProfile describe(void* driver, CUdevice device) {
    const auto ask = [&](CUdevice_attribute attribute) {
        return attribute_of(driver, device, attribute);
    };
    std::array<char, 256> name{};
    WARPGLASS_DRIVER(cuDeviceGetName)(name.data(), name.size() - 1, device);
    std::size_t bytes = 0;
    WARPGLASS_DRIVER(cuDeviceTotalMem)(&bytes, device);
    return {
        .name = name.data(),
        .major = ask(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
        .minor = ask(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
        .multiprocessors = ask(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        .global_bytes = bytes,
        .constant_bytes = ask(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY),
        .shared_bytes_per_block = ask(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
        .shared_bytes_per_block_optin = ask(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
        .shared_bytes_per_multiprocessor =
            ask(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
        .registers_per_block = ask(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK),
        .registers_per_multiprocessor = ask(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR),
        .threads_per_block = ask(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        .threads_per_multiprocessor = ask(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
        .blocks_per_multiprocessor = ask(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR),
        .max_block = {ask(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                      ask(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                      ask(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
        .max_grid = {ask(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X),
                     ask(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y),
                     ask(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z)}};
}

GpuReport query(void* driver) {
    GpuReport report{.driver = GpuReport::Driver::working};
    int version = 0;
    WARPGLASS_DRIVER(cuDriverGetVersion)(&version);
    report.cuda_version = static_cast<std::uint32_t>(version);
    CUresult error = WARPGLASS_DRIVER(cuInit)(0);
    if (error == CUDA_ERROR_STUB_LIBRARY) {
        return {};
    }
    int count = 0;
    error = error == CUDA_SUCCESS ? WARPGLASS_DRIVER(cuDeviceGetCount)(&count) : error;
    for (int index = 0; index < count; ++index) {
        CUdevice device = 0;
        WARPGLASS_DRIVER(cuDeviceGet)(&device, index);
        report.devices.push_back(describe(driver, device));
        if (index == 0) { // it works only if a program can have a context on it
            CUcontext context = nullptr;
            error = WARPGLASS_DRIVER(cuDevicePrimaryCtxRetain)(&context, device);
            report.exclusive = attribute_of(driver, device, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) !=
                               CU_COMPUTEMODE_DEFAULT;
        }
    }
    if (error != CUDA_SUCCESS && error != CUDA_ERROR_NO_DEVICE) {
        const char* name = nullptr;
        WARPGLASS_DRIVER(cuGetErrorName)(error, &name);
        report.driver = GpuReport::Driver::failed;
        report.failure = name != nullptr ? name : "error " + std::to_string(error);
    }
    return report;
}

} // namespace

int main() {
    void* driver = dlopen("libcuda.so.1", RTLD_NOW);
    const std::string answer =
        warpglass::wire::encode(driver != nullptr ? query(driver) : GpuReport{});
    return std::fwrite(answer.data(), 1, answer.size(), stdout) == answer.size() ? 0 : 1;
}

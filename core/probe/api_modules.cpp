// The calls by which a program registers its device code.
#include "core/probe/api_scope.h"

using namespace warpglass;
using namespace warpglass::probe;

void** __cudaRegisterFatBinary(void* wrapper) {
    return running_session()->backend().register_module(wrapper);
}

void __cudaRegisterFunction(void** module, const char* host_function, char* device_function,
                            const char* name, int thread_limit, uint3* thread, uint3* block,
                            dim3* block_shape, dim3* grid_shape, int* warp_width) {
    running_session()->modules().add_kernel(host_function, name);
    WARPGLASS_NEXT(__cudaRegisterFunction)
    (module, host_function, device_function, name, thread_limit, thread, block, block_shape,
     grid_shape, warp_width);
}

void __cudaRegisterVar(void** module, char* shadow, char* device_address, const char* name,
                       int external, size_t bytes, int constant, int global) {
    if (external == 0) {
        running_session()->modules().add_variable(
            {module, shadow, name, bytes,
             constant != 0 ? BufferKind::constant : BufferKind::variable});
    }
    WARPGLASS_NEXT(__cudaRegisterVar)
    (module, shadow, device_address, name, external, bytes, constant, global);
}

void __cudaRegisterManagedVar(void** module, void** shadow, char* device_address, const char* name,
                              int external, size_t bytes, int constant, int global) {
    if (external == 0) {
        running_session()->modules().add_variable(
            {module, shadow, name, bytes, BufferKind::managed});
    }
    WARPGLASS_NEXT(__cudaRegisterManagedVar)
    (module, shadow, device_address, name, external, bytes, constant, global);
}

cudaError_t __cudaGetKernel(CUkern_st** kernel, const void* host_function) {
    Session& session = *running_session();
    const std::scoped_lock lock(session.mutex());
    const cudaError_t error = WARPGLASS_NEXT(__cudaGetKernel)(kernel, host_function);
    session.modules().add_handle(*kernel, host_function);
    return error;
}

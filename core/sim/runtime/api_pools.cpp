// The runtime API for memory pools. A pool here keeps its settings, and holds no memory back.
#include "core/sim/runtime/context.h"

namespace warpglass::sim::runtime {
namespace {

cudaMemPool_t default_pool(Context& context) {
    if (context.settings.default_pool == nullptr) {
        context.settings.default_pool = context.pools.add({});
    }
    return context.settings.default_pool;
}

template <typename Body> cudaError_t in_pool(cudaMemPool_t handle, Body&& body) {
    return on_device([&](Context& context) {
        Pool* pool = context.pools.find(handle);
        return pool != nullptr ? body(context, *pool) : cudaErrorInvalidValue;
    });
}

// These are ints that start as 1. The release threshold is a 64-bit count that starts as 0.
bool is_reuse_policy(cudaMemPoolAttr attribute) {
    return attribute == cudaMemPoolReuseFollowEventDependencies ||
           attribute == cudaMemPoolReuseAllowOpportunistic ||
           attribute == cudaMemPoolReuseAllowInternalDependencies;
}

} // namespace

extern "C" {

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
    return on_device([&](Context& context) {
        return device == 0 ? give(pool, default_pool(context)) : cudaErrorInvalidDevice;
    });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
    return on_device([&](Context& context) {
        cudaMemPool_t chosen = context.settings.current_pool;
        if (context.pools.find(chosen) == nullptr) {
            chosen = default_pool(context);
        }
        return device == 0 ? give(pool, chosen) : cudaErrorInvalidDevice;
    });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t handle) {
    return in_pool(handle, [&](Context& context, Pool&) {
        return device == 0 ? give(&context.settings.current_pool, handle) : cudaErrorInvalidDevice;
    });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
    if (properties != nullptr && properties->location.type != cudaMemLocationTypeDevice) {
        Context::get().stop({"pools of host memory (cudaMemPoolCreate)"});
    }
    return on_device([&](Context& context) {
        return properties != nullptr ? give(pool, context.pools.add({})) : cudaErrorInvalidValue;
    });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t handle) {
    return on_device([&](Context& context) {
        return require(handle != context.settings.default_pool && context.pools.remove(handle));
    });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t handle, std::size_t) {
    return in_pool(handle, [](Context&, Pool&) { return cudaSuccess; });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
    return in_pool(handle, [&](Context&, Pool& pool) {
        if (value == nullptr) {
            return cudaErrorInvalidValue;
        }
        pool.settings[attribute] = is_reuse_policy(attribute) ? *static_cast<unsigned*>(value)
                                                              : *static_cast<std::uint64_t*>(value);
        return cudaSuccess;
    });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
    return in_pool(handle, [&](Context& context, Pool& pool) {
        if (is_reuse_policy(attribute)) {
            return give(static_cast<int*>(value),
                        pool.settings.emplace(attribute, 1).first->second);
        }
        if (attribute != cudaMemPoolAttrReleaseThreshold) {
            context.stop({"the usage figures of a memory pool (cudaMemPoolGetAttribute)"});
        }
        return give(static_cast<std::uint64_t*>(value), pool.settings[attribute]);
    });
}

cudaError_t cudaMallocFromPoolAsync(void** result, std::size_t bytes, cudaMemPool_t handle,
                                    cudaStream_t stream) {
    const cudaError_t error = in_pool(handle, [](Context&, Pool&) { return cudaSuccess; });
    return error != cudaSuccess ? error : cudaMallocAsync(result, bytes, stream);
}

} // extern "C"
} // namespace warpglass::sim::runtime

#include "core/sim/runtime/properties.h"

#include <cstddef>

namespace warpglass::sim::runtime {
namespace {

// Fills a field of cudaDeviceProp from the attribute, or the attributes, that say the same.
struct FieldSetter {
    const DeviceProfile& profile;

    template <typename Field> void operator()(Field& field, cudaDeviceAttr attribute) const {
        field = static_cast<Field>(attribute_of(profile, attribute));
    }
    template <std::size_t Axes>
    void operator()(int (&field)[Axes], const cudaDeviceAttr (&attributes)[Axes]) const {
        for (std::size_t axis = 0; axis < Axes; ++axis) {
            field[axis] = attribute_of(profile, attributes[axis]);
        }
    }
};

void set_limits(cudaDeviceProp& properties, const FieldSetter& set) {
    set(properties.major, cudaDevAttrComputeCapabilityMajor);
    set(properties.minor, cudaDevAttrComputeCapabilityMinor);
    set(properties.multiProcessorCount, cudaDevAttrMultiProcessorCount);
    set(properties.warpSize, cudaDevAttrWarpSize);
    set(properties.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock);
    set(properties.maxThreadsDim,
        {cudaDevAttrMaxBlockDimX, cudaDevAttrMaxBlockDimY, cudaDevAttrMaxBlockDimZ});
    set(properties.maxGridSize,
        {cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ});
    set(properties.regsPerBlock, cudaDevAttrMaxRegistersPerBlock);
    set(properties.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor);
    set(properties.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor);
    set(properties.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor);
    set(properties.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock);
    set(properties.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin);
    set(properties.sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor);
    set(properties.reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock);
    set(properties.totalConstMem, cudaDevAttrTotalConstantMemory);
    set(properties.memPitch, cudaDevAttrMaxPitch);
}

void set_hardware(cudaDeviceProp& properties, const FieldSetter& set) {
    set(properties.integrated, cudaDevAttrIntegrated);
    set(properties.ECCEnabled, cudaDevAttrEccEnabled);
    set(properties.pciBusID, cudaDevAttrPciBusId);
    set(properties.pciDeviceID, cudaDevAttrPciDeviceId);
    set(properties.pciDomainID, cudaDevAttrPciDomainId);
    set(properties.tccDriver, cudaDevAttrTccDriver);
    set(properties.asyncEngineCount, cudaDevAttrAsyncEngineCount);
    set(properties.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth);
    set(properties.l2CacheSize, cudaDevAttrL2CacheSize);
    set(properties.persistingL2CacheMaxSize, cudaDevAttrMaxPersistingL2CacheSize);
    set(properties.accessPolicyMaxWindowSize, cudaDevAttrMaxAccessPolicyWindowSize);
    set(properties.isMultiGpuBoard, cudaDevAttrIsMultiGpuBoard);
    set(properties.multiGpuBoardGroupID, cudaDevAttrMultiGpuBoardGroupID);
#if CUDART_VERSION < 13000
    set(properties.clockRate, cudaDevAttrClockRate);
    set(properties.memoryClockRate, cudaDevAttrMemoryClockRate);
    set(properties.deviceOverlap, cudaDevAttrGpuOverlap);
    set(properties.kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout);
    set(properties.computeMode, cudaDevAttrComputeMode);
    set(properties.singleToDoublePrecisionPerfRatio, cudaDevAttrSingleToDoublePrecisionPerfRatio);
    set(properties.maxTexture1DLinear, cudaDevAttrMaxTexture1DLinearWidth);
    set(properties.cooperativeMultiDeviceLaunch, cudaDevAttrCooperativeMultiDeviceLaunch);
#else
    set(properties.deviceNumaConfig, cudaDevAttrNumaConfig);
    set(properties.deviceNumaId, cudaDevAttrNumaId);
    set(properties.hostNumaId, cudaDevAttrHostNumaId);
    set(properties.mpsEnabled, cudaDevAttrMpsEnabled);
    set(properties.gpuPciDeviceID, cudaDevAttrGpuPciDeviceId);
    set(properties.gpuPciSubsystemID, cudaDevAttrGpuPciSubsystemId);
#endif
}

void set_abilities(cudaDeviceProp& properties, const FieldSetter& set) {
    set(properties.canMapHostMemory, cudaDevAttrCanMapHostMemory);
    set(properties.concurrentKernels, cudaDevAttrConcurrentKernels);
    set(properties.unifiedAddressing, cudaDevAttrUnifiedAddressing);
    set(properties.streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported);
    set(properties.globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported);
    set(properties.localL1CacheSupported, cudaDevAttrLocalL1CacheSupported);
    set(properties.managedMemory, cudaDevAttrManagedMemory);
    set(properties.hostNativeAtomicSupported, cudaDevAttrHostNativeAtomicSupported);
    set(properties.pageableMemoryAccess, cudaDevAttrPageableMemoryAccess);
    set(properties.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess);
    set(properties.computePreemptionSupported, cudaDevAttrComputePreemptionSupported);
    set(properties.canUseHostPointerForRegisteredMem, cudaDevAttrCanUseHostPointerForRegisteredMem);
    set(properties.cooperativeLaunch, cudaDevAttrCooperativeLaunch);
    set(properties.pageableMemoryAccessUsesHostPageTables,
        cudaDevAttrPageableMemoryAccessUsesHostPageTables);
    set(properties.directManagedMemAccessFromHost, cudaDevAttrDirectManagedMemAccessFromHost);
    set(properties.hostRegisterSupported, cudaDevAttrHostRegisterSupported);
    set(properties.hostRegisterReadOnlySupported, cudaDevAttrHostRegisterReadOnlySupported);
    set(properties.sparseCudaArraySupported, cudaDevAttrSparseCudaArraySupported);
    set(properties.deferredMappingCudaArraySupported, cudaDevAttrDeferredMappingCudaArraySupported);
    set(properties.timelineSemaphoreInteropSupported, cudaDevAttrTimelineSemaphoreInteropSupported);
    set(properties.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported);
    set(properties.memoryPoolSupportedHandleTypes, cudaDevAttrMemoryPoolSupportedHandleTypes);
    set(properties.gpuDirectRDMASupported, cudaDevAttrGPUDirectRDMASupported);
    set(properties.gpuDirectRDMAFlushWritesOptions, cudaDevAttrGPUDirectRDMAFlushWritesOptions);
    set(properties.gpuDirectRDMAWritesOrdering, cudaDevAttrGPUDirectRDMAWritesOrdering);
    set(properties.ipcEventSupported, cudaDevAttrIpcEventSupport);
    set(properties.clusterLaunch, cudaDevAttrClusterLaunch);
    // Only the driver API has a name for this one.
    set(properties.unifiedFunctionPointers, static_cast<cudaDeviceAttr>(129));
}

void set_texture_limits(cudaDeviceProp& properties, const FieldSetter& set) {
    set(properties.textureAlignment, cudaDevAttrTextureAlignment);
    set(properties.texturePitchAlignment, cudaDevAttrTexturePitchAlignment);
    set(properties.maxTexture1D, cudaDevAttrMaxTexture1DWidth);
    set(properties.maxTexture1DMipmap, cudaDevAttrMaxTexture1DMipmappedWidth);
    set(properties.maxTexture2D, {cudaDevAttrMaxTexture2DWidth, cudaDevAttrMaxTexture2DHeight});
    set(properties.maxTexture2DMipmap,
        {cudaDevAttrMaxTexture2DMipmappedWidth, cudaDevAttrMaxTexture2DMipmappedHeight});
    set(properties.maxTexture2DLinear,
        {cudaDevAttrMaxTexture2DLinearWidth, cudaDevAttrMaxTexture2DLinearHeight,
         cudaDevAttrMaxTexture2DLinearPitch});
    set(properties.maxTexture2DGather,
        {cudaDevAttrMaxTexture2DGatherWidth, cudaDevAttrMaxTexture2DGatherHeight});
    set(properties.maxTexture3D, {cudaDevAttrMaxTexture3DWidth, cudaDevAttrMaxTexture3DHeight,
                                  cudaDevAttrMaxTexture3DDepth});
    set(properties.maxTexture3DAlt,
        {cudaDevAttrMaxTexture3DWidthAlt, cudaDevAttrMaxTexture3DHeightAlt,
         cudaDevAttrMaxTexture3DDepthAlt});
    set(properties.maxTextureCubemap, cudaDevAttrMaxTextureCubemapWidth);
    set(properties.maxTexture1DLayered,
        {cudaDevAttrMaxTexture1DLayeredWidth, cudaDevAttrMaxTexture1DLayeredLayers});
    set(properties.maxTexture2DLayered,
        {cudaDevAttrMaxTexture2DLayeredWidth, cudaDevAttrMaxTexture2DLayeredHeight,
         cudaDevAttrMaxTexture2DLayeredLayers});
    set(properties.maxTextureCubemapLayered,
        {cudaDevAttrMaxTextureCubemapLayeredWidth, cudaDevAttrMaxTextureCubemapLayeredLayers});
}

void set_surface_limits(cudaDeviceProp& properties, const FieldSetter& set) {
    set(properties.surfaceAlignment, cudaDevAttrSurfaceAlignment);
    set(properties.maxSurface1D, cudaDevAttrMaxSurface1DWidth);
    set(properties.maxSurface2D, {cudaDevAttrMaxSurface2DWidth, cudaDevAttrMaxSurface2DHeight});
    set(properties.maxSurface3D, {cudaDevAttrMaxSurface3DWidth, cudaDevAttrMaxSurface3DHeight,
                                  cudaDevAttrMaxSurface3DDepth});
    set(properties.maxSurface1DLayered,
        {cudaDevAttrMaxSurface1DLayeredWidth, cudaDevAttrMaxSurface1DLayeredLayers});
    set(properties.maxSurface2DLayered,
        {cudaDevAttrMaxSurface2DLayeredWidth, cudaDevAttrMaxSurface2DLayeredHeight,
         cudaDevAttrMaxSurface2DLayeredLayers});
    set(properties.maxSurfaceCubemap, cudaDevAttrMaxSurfaceCubemapWidth);
    set(properties.maxSurfaceCubemapLayered,
        {cudaDevAttrMaxSurfaceCubemapLayeredWidth, cudaDevAttrMaxSurfaceCubemapLayeredLayers});
}

} // namespace

int attribute_of(const DeviceProfile& profile, cudaDeviceAttr attribute) {
    switch (attribute) {
    case cudaDevAttrWarpSize:
        return warp_size;
    case cudaDevAttrMaxThreadsPerBlock:
        return static_cast<int>(profile.threads_per_block);
    case cudaDevAttrMaxBlockDimX:
        return static_cast<int>(profile.max_block.x);
    case cudaDevAttrMaxBlockDimY:
        return static_cast<int>(profile.max_block.y);
    case cudaDevAttrMaxBlockDimZ:
        return static_cast<int>(profile.max_block.z);
    case cudaDevAttrMaxGridDimX:
        return static_cast<int>(profile.max_grid.x);
    case cudaDevAttrMaxGridDimY:
        return static_cast<int>(profile.max_grid.y);
    case cudaDevAttrMaxGridDimZ:
        return static_cast<int>(profile.max_grid.z);
    case cudaDevAttrMaxSharedMemoryPerBlock:
        return static_cast<int>(profile.shared_bytes_per_block);
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
        return static_cast<int>(profile.shared_bytes_per_block_optin);
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
        return static_cast<int>(profile.shared_bytes_per_multiprocessor);
    case cudaDevAttrTotalConstantMemory:
        return static_cast<int>(profile.constant_bytes);
    case cudaDevAttrMaxRegistersPerBlock:
        return static_cast<int>(profile.registers_per_block);
    case cudaDevAttrMaxRegistersPerMultiprocessor:
        return static_cast<int>(profile.registers_per_multiprocessor);
    case cudaDevAttrMultiProcessorCount:
        return static_cast<int>(profile.multiprocessors);
    case cudaDevAttrMaxThreadsPerMultiProcessor:
        return static_cast<int>(profile.threads_per_multiprocessor);
    case cudaDevAttrMaxBlocksPerMultiprocessor:
        return static_cast<int>(profile.blocks_per_multiprocessor);
    case cudaDevAttrComputeCapabilityMajor:
        return static_cast<int>(profile.major);
    case cudaDevAttrComputeCapabilityMinor:
        return static_cast<int>(profile.minor);
    default:
        const auto found = profile.attributes.find(attribute);
        return found != profile.attributes.end() ? found->second : 0;
    }
}

cudaDeviceProp properties_of(const DeviceProfile& profile) {
    cudaDeviceProp properties{};
    profile.name.copy(properties.name, sizeof properties.name - 1);
    properties.totalGlobalMem = profile.global_bytes;
    const FieldSetter set{profile};
    set_limits(properties, set);
    set_hardware(properties, set);
    set_abilities(properties, set);
    set_texture_limits(properties, set);
    set_surface_limits(properties, set);
    return properties;
}

} // namespace warpglass::sim::runtime

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warpglass_probe MODULE ${sources})
target_link_libraries(warpglass_probe PRIVATE warpglass_checks_device warpglass_checks_host
                      warpglass_trace warpglass_ptx cuda_headers)
warpglass_guest_library(warpglass_probe)

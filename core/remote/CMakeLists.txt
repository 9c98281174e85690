warpglass_library(remote PUBLIC warpglass_base
                  PRIVATE warpglass_recording fmt::fmt spdlog::spdlog tomlplusplus::tomlplusplus)
target_compile_definitions(warpglass_remote PRIVATE WARPGLASS_VERSION="${PROJECT_VERSION}")

find_package(CLI11 REQUIRED)
add_compile_options(${quick_to_build})
add_subdirectory(report)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(warpglass ${sources})
target_compile_definitions(warpglass PRIVATE WARPGLASS_VERSION="${PROJECT_VERSION}")
target_link_libraries(warpglass PRIVATE warpglass_report warpglass_run warpglass_lesson CLI11::CLI11
                                        warpglass_progress warpglass_export warpglass_grade warpglass_scenes fmt::fmt)
add_dependencies(warpglass warpglass-mark)

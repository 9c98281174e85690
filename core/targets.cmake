# How this project's targets are made.

# Only the toolkit's headers and the list of libcudart's exports are used: nothing links it.
find_program(WARPGLASS_NVCC nvcc PATHS /usr/local/cuda/bin REQUIRED)
file(REAL_PATH ${WARPGLASS_NVCC} nvcc_path)
cmake_path(GET nvcc_path PARENT_PATH nvcc_folder)
# It may be a script that calls the real one, which says where it is.
execute_process(COMMAND ${nvcc_path} --dryrun -E -x cu /dev/null ERROR_VARIABLE nvcc_steps)
if(NOT EXISTS ${nvcc_folder}/nvcc.profile AND nvcc_steps MATCHES " _HERE_=([^\n]+)")
  set(nvcc_folder ${CMAKE_MATCH_1})
endif()
set(toolkit_roots ${nvcc_folder}/.. ${nvcc_folder}/../targets/${CMAKE_SYSTEM_PROCESSOR}-linux)
find_path(WARPGLASS_CUDA_INCLUDE cuda_runtime_api.h HINTS ${toolkit_roots} PATH_SUFFIXES include REQUIRED)
find_library(WARPGLASS_CUDART NAMES cudart libcudart.so.13 libcudart.so.12
             HINTS ${toolkit_roots} PATH_SUFFIXES lib64 lib REQUIRED)
add_library(cuda_headers INTERFACE)
target_include_directories(cuda_headers SYSTEM INTERFACE ${WARPGLASS_CUDA_INCLUDE})

# For code whose speed does not matter. At -Og, GCC 12 takes each new std::stop_source for uninitialised.
set(quick_to_build -Og $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

set(WARPGLASS_SANITIZERS "" CACHE STRING "Build under these sanitizers, such as address,undefined")
if(WARPGLASS_SANITIZERS)
  include(${PROJECT_SOURCE_DIR}/tests/support/sanitizers/sanitizers.cmake)
endif()

# warpglass_library(NAME [FOLDERS sub...] [PUBLIC libraries...] [PRIVATE libraries...])
# Makes warpglass_NAME from the sources in this folder and the named ones below it.
function(warpglass_library name)
  cmake_parse_arguments(ARG "" "" "FOLDERS;PUBLIC;PRIVATE" ${ARGN})
  list(TRANSFORM ARG_FOLDERS APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp ${ARG_FOLDERS})
  add_library(warpglass_${name} STATIC ${sources})
  target_link_libraries(warpglass_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  target_link_libraries(warpglass_${name} PUBLIC $<TARGET_NAME_IF_EXISTS:warpglass_sanitizers>)
endfunction()

# Stands for all that must be in lib/warpglass before a program can run.
add_library(warpglass_engine INTERFACE)

# Makes a MODULE library fit to be loaded into the learner's process. It gets its own C++ runtime
# and its own heap, so that it neither disturbs the program's heap nor suffers from its bugs. In
# return, nothing in it may link a shared C++ library (fmt, spdlog, toml++, oneTBB's scheduler).
find_package(TBB REQUIRED COMPONENTS tbbmalloc)
function(warpglass_guest_library target)
  set(exports ${PROJECT_SOURCE_DIR}/core/base/guest/exports.map)
  target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/core/base/guest/private_heap.cpp
                 ${PROJECT_SOURCE_DIR}/core/base/guest/unwatched_copies.cpp)
  target_link_libraries(${target} PRIVATE TBB::tbbmalloc Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE -static-libstdc++ LINKER:-Bsymbolic LINKER:-z,defs
                      LINKER:--version-script=${exports}
                      LINKER:--wrap=memcpy,--wrap=memmove,--wrap=memset)
  set_target_properties(${target} PROPERTIES LINK_DEPENDS ${exports})
  if(WARPGLASS_SANITIZERS)
    warpglass_borrow_plain(${target})
    add_dependencies(warpglass_engine ${target}_plain)
  else()
    add_dependencies(warpglass_engine ${target})
  endif()
endfunction()

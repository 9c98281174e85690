# Built only when asked for, and only by clang:
#   cmake --build BUILD --target fuzz_ptx && BUILD/bin/fuzz_ptx -seed_inputs=tests/core/ptx/sample.ptx
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  file(GLOB parser_sources ${PROJECT_SOURCE_DIR}/core/ptx/*.cpp)
  add_executable(fuzz_ptx EXCLUDE_FROM_ALL fuzz_parser.cpp ${parser_sources})
  set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(fuzz_ptx PRIVATE ${sanitizers})
  target_link_options(fuzz_ptx PRIVATE ${sanitizers})
endif()

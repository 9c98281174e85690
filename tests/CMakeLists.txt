find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

if(WARPGLASS_SANITIZERS)
  add_library(warpglass_child_reports OBJECT support/sanitizers/child_reports.cpp)
  target_link_libraries(warpglass_child_reports PRIVATE GTest::gtest)
endif()

# Tests stay out of the user's data folder, with its progress and packs, though the toolkit may lie there.
cmake_path(GET WARPGLASS_NVCC PARENT_PATH nvcc_folder)

# warpglass_test(NAME [LIBRARIES...] [NEEDS targets...]) makes test_NAME from this folder's sources.
function(warpglass_test name)
  cmake_parse_arguments(ARG "" "" "NEEDS" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE ${ARG_UNPARSED_ARGUMENTS} GTest::gmock GTest::gtest_main)
  target_compile_definitions(test_${name} PRIVATE WARPGLASS_TEST_DATA="${PROJECT_SOURCE_DIR}/tests")
  # Tests spend their time in the product, not in themselves, and build far quicker like this.
  target_compile_options(test_${name} PRIVATE -O0)
  if(WARPGLASS_SANITIZERS)
    target_link_libraries(test_${name} PRIVATE warpglass_child_reports)
  endif()
  if(ARG_NEEDS)
    add_dependencies(test_${name} ${ARG_NEEDS})
  endif()
  gtest_discover_tests(test_${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES TIMEOUT 600 ENVIRONMENT XDG_DATA_HOME=${PROJECT_BINARY_DIR}/test-data
                                  ENVIRONMENT_MODIFICATION PATH=path_list_append:${nvcc_folder})
endfunction()

file(GLOB_RECURSE lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(REMOVE_ITEM lists CMakeLists.txt)
if(NOT WARPGLASS_WINDOW)
  list(FILTER lists EXCLUDE REGEX "^app/gui/")
endif()
if(WARPGLASS_SANITIZERS)
  list(FILTER lists EXCLUDE REGEX "^bench/")
endif()
foreach(list ${lists})
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

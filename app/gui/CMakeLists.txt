find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg)
get_target_property(qt_includes Qt6::Core INTERFACE_INCLUDE_DIRECTORIES)
find_path(QSCINTILLA_INCLUDE Qsci/qsciscintilla.h HINTS ${qt_includes} REQUIRED)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)

warpglass_library(gui
  FOLDERS common details editor grid lesson outputs parameters state theme verdict window
  PUBLIC warpglass_lesson warpglass_run warpglass_explain Qt6::Widgets ${QSCINTILLA_LIBRARY}
  PRIVATE Qt6::Svg)
target_include_directories(warpglass_gui SYSTEM PUBLIC ${QSCINTILLA_INCLUDE})
target_compile_definitions(warpglass_gui PRIVATE WARPGLASS_VERSION="${PROJECT_VERSION}")
# Given the compiler's own macros, Qt 6.4's moc walks into <concepts>, which it cannot parse.
set_target_properties(warpglass_gui PROPERTIES AUTOMOC ON AUTOMOC_COMPILER_PREDEFINES OFF)
# What moc writes is not ours to tidy. clang-tidy insists on having one check.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/warpglass_gui_autogen/.clang-tidy
     "Checks: '-*,misc-unused-using-decls'\n")

# The window spends its time inside Qt, and builds far quicker like this.
if(CMAKE_UNITY_BUILD)
  target_compile_options(warpglass_gui PRIVATE -Og)
else()
  target_compile_options(warpglass_gui PRIVATE -O0)
  target_precompile_headers(warpglass_gui PRIVATE <QtWidgets> <filesystem> <stop_token>)
endif()

add_executable(warpglass-window program/main.cpp)
target_link_libraries(warpglass-window PRIVATE warpglass_gui)
target_compile_options(warpglass-window PRIVATE -O0)

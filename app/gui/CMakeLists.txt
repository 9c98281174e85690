find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Svg DBus PrintSupport)
get_target_property(qt_includes Qt6::Core INTERFACE_INCLUDE_DIRECTORIES)
find_path(QSCINTILLA_INCLUDE Qsci/qsciscintilla.h HINTS ${qt_includes} REQUIRED)
find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM folders CMakeLists.txt program)

# The window may use any library of core/ that does not belong in the learner's process.
set(core_libraries lesson run explain inspect check pack progress export scenes picture
                   experiment)
list(TRANSFORM core_libraries PREPEND warpglass_)

warpglass_library(gui
  FOLDERS ${folders}
  PUBLIC ${core_libraries} Qt6::Widgets Qt6::Svg Qt6::DBus ${QSCINTILLA_LIBRARY}
  PRIVATE Qt6::PrintSupport)
target_include_directories(warpglass_gui SYSTEM PUBLIC ${QSCINTILLA_INCLUDE})
target_compile_definitions(warpglass_gui PRIVATE WARPGLASS_VERSION="${PROJECT_VERSION}")
# Given the compiler's own macros, Qt 6.4's moc walks into <concepts>, which it cannot parse.
set_target_properties(warpglass_gui PROPERTIES AUTOMOC ON AUTOMOC_COMPILER_PREDEFINES OFF)
# What moc writes is not ours to tidy. clang-tidy insists on having one check.
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/warpglass_gui_autogen/.clang-tidy
     "Checks: '-*,misc-unused-using-decls'\n")

# The window spends its time inside Qt, and builds far quicker like this.
if(CMAKE_UNITY_BUILD)
  target_compile_options(warpglass_gui PRIVATE ${quick_to_build})
else()
  target_compile_options(warpglass_gui PRIVATE -O0)
  target_precompile_headers(warpglass_gui PRIVATE <QtWidgets> <filesystem> <stop_token>)
endif()

# The manual, for the Help menu.
foreach(name docs README.md)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${name} ${PROJECT_BINARY_DIR}/share/warpglass/${name} SYMBOLIC)
endforeach()

# `translations` gathers the window's strings into BUILD/warpglass.ts: see docs/window.md.
find_program(WARPGLASS_LUPDATE NAMES lupdate lupdate-qt6 HINTS ${QT6_INSTALL_PREFIX}/${QT6_INSTALL_BINS})
if(WARPGLASS_LUPDATE)
  add_custom_target(translations COMMAND ${WARPGLASS_LUPDATE} -I ${PROJECT_SOURCE_DIR}
                    ${CMAKE_CURRENT_SOURCE_DIR} -ts ${PROJECT_BINARY_DIR}/warpglass.ts)
endif()

add_executable(warpglass-window program/main.cpp)
target_link_libraries(warpglass-window PRIVATE warpglass_gui)
target_compile_options(warpglass-window PRIVATE -O0)

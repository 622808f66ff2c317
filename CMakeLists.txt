cmake_minimum_required(VERSION 3.25)
project(runboard
  VERSION 2.0.0
  DESCRIPTION "A fast viewer for training logs that keeps every point and is extended by plugins"
  LANGUAGES C CXX)

option(RUNBOARD_BUILD_TESTS "Build the tests and benchmarks" ON)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(BuildSettings)
include(Sanitizers)
include(Dependencies)
include(RunboardPlugin)

add_subdirectory(proto)
add_subdirectory(sdk)
add_subdirectory(host)

# Plugins and examples are projects of their own, which ask for the package.
set(runboard_DIR ${PROJECT_SOURCE_DIR}/cmake/in_tree)

# All that a user runs, without the tests.
add_custom_target(product)
add_dependencies(product runboard)

# Each folder in plugins/ is one. The build tree is laid out as an installation, so the host finds them beside itself.
file(GLOB bundled_plugins CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/plugins plugins/*)
foreach(plugin IN LISTS bundled_plugins)
  add_subdirectory(plugins/${plugin})
  set_target_properties(${plugin} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/runboard/plugins)
  add_dependencies(product ${plugin})
endforeach()

add_subdirectory(examples/demo)

include(Install)

if(RUNBOARD_BUILD_TESTS)
  enable_testing()
  # Built here so that they are tested and linted.
  foreach(project examples/confusion_matrix examples/hello examples/hello_c examples/overfit examples/trainlog sdk/template)
    add_subdirectory(${project})
  endforeach()
  add_subdirectory(tests)
endif()

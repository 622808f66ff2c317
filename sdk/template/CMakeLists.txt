cmake_minimum_required(VERSION 3.25)
project(my_plugin LANGUAGES CXX)

# While pip builds the wheel, the hint is its environment.
find_package(runboard REQUIRED HINTS ${Python_ROOT_DIR})
runboard_add_plugin(my_plugin SOURCES plugin.cc ASSETS web)
if(SKBUILD)
  install(TARGETS my_plugin DESTINATION ${SKBUILD_DATA_DIR}/lib/runboard/plugins)
endif()

enable_testing()
runboard_add_plugin_test(my_plugin_test PLUGIN my_plugin SOURCES plugin_test.cc)

cmake_minimum_required(VERSION 3.25)
project(my_plugin LANGUAGES CXX)

# SKBUILD is set while pip builds the wheel. runboard is then in that Python's environment.
if(SKBUILD)
  get_filename_component(runboard_ROOT ${Python_EXECUTABLE}/../.. ABSOLUTE)
endif()

find_package(runboard REQUIRED)
runboard_add_plugin(my_plugin SOURCES plugin.cc ASSETS web)
if(SKBUILD)
  install(TARGETS my_plugin DESTINATION ${SKBUILD_DATA_DIR}/lib/runboard/plugins)
endif()

enable_testing()
runboard_add_plugin_test(my_plugin_test PLUGIN my_plugin SOURCES plugin_test.cc)

cmake_minimum_required(VERSION 3.25)
project(my_plugin LANGUAGES CXX)

find_package(runboard REQUIRED)
runboard_add_plugin(my_plugin SOURCES plugin.cc ASSETS web)

enable_testing()
runboard_add_plugin_test(my_plugin_test PLUGIN my_plugin SOURCES plugin_test.cc)

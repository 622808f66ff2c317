cmake_minimum_required(VERSION 3.25)
project(confusion_matrix LANGUAGES CXX)

find_package(runboard REQUIRED)
runboard_add_plugin(confusion_matrix SOURCES matrix.cc plugin.cc ASSETS web)

enable_testing()
runboard_add_plugin_test(confusion_matrix_test PLUGIN confusion_matrix SOURCES plugin_test.cc)

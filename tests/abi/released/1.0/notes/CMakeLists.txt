cmake_minimum_required(VERSION 3.25)
project(notes LANGUAGES CXX)

find_package(runboard REQUIRED COMPONENTS markdown proto)
runboard_add_plugin(notes
  SOURCES files.cc plugin.cc
  ASSETS web
  LIBRARIES runboard::markdown runboard::scalar_chart runboard::proto runboard::graph_def runboard::rpc re2
            $<TARGET_NAME_IF_EXISTS:protozero> $<TARGET_NAME_IF_EXISTS:rapidjson>)
target_compile_options(notes PRIVATE -O0)

enable_testing()
runboard_add_plugin_test(notes_test PLUGIN notes SOURCES plugin_test.cc)
target_compile_options(notes_test PRIVATE -O0)

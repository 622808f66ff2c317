cmake_minimum_required(VERSION 3.25)
project(runboard_graphs LANGUAGES CXX)

find_package(runboard REQUIRED COMPONENTS proto)

runboard_add_plugin(graphs
  SOURCES function_graphs.cc graph_file.cc keras_graph.cc large_attributes.cc logged_graphs.cc plugin.cc
  WEB_ENTRY web/index.tsx
  LIBRARIES runboard::graph_def re2 $<TARGET_NAME_IF_EXISTS:rapidjson>)

cmake_minimum_required(VERSION 3.25)
project(runboard_workspace LANGUAGES CXX)

find_package(runboard REQUIRED)

runboard_add_plugin(workspace
  SOURCES plugin.cc state.cc state_file.cc
  RUN_LIST_ENTRY web/run-list.tsx
  LIBRARIES $<TARGET_NAME_IF_EXISTS:rapidjson>)

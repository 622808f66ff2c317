cmake_minimum_required(VERSION 3.25)
project(runboard_mesh LANGUAGES CXX)

find_package(runboard REQUIRED COMPONENTS markdown proto)

runboard_add_plugin(mesh
  SOURCES plugin.cc
  WEB_ENTRY web/index.tsx
  LIBRARIES runboard::proto runboard::markdown $<TARGET_NAME_IF_EXISTS:protozero>)

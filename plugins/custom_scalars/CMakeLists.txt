cmake_minimum_required(VERSION 3.25)
project(runboard_custom_scalars LANGUAGES CXX)

find_package(runboard REQUIRED COMPONENTS proto)

runboard_add_plugin(custom_scalars
  SOURCES layout.cc plugin.cc
  WEB_ENTRY web/index.tsx
  LIBRARIES runboard::proto runboard::scalar_chart re2 $<TARGET_NAME_IF_EXISTS:protozero>)

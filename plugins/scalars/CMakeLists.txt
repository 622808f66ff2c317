cmake_minimum_required(VERSION 3.25)
project(runboard_scalars LANGUAGES CXX)

find_package(runboard REQUIRED COMPONENTS markdown)

runboard_add_plugin(scalars
  SOURCES chart_encoding.cc chart_line.cc chart_route.cc plugin.cc tensorboard_routes.cc
  WEB_ENTRY web/index.tsx
  LIBRARIES runboard::markdown)

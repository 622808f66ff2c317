cmake_minimum_required(VERSION 3.25)
project(runboard_derive LANGUAGES CXX)

find_package(runboard REQUIRED)

runboard_add_plugin(derive
  SOURCES computation.cc formula.cc plugin.cc tokens.cc
  RUN_LIST_ENTRY web/run-list.tsx)

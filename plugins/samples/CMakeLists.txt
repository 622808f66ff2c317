cmake_minimum_required(VERSION 3.25)
project(runboard_samples LANGUAGES CXX)

find_package(runboard REQUIRED COMPONENTS markdown)

runboard_add_plugin(samples
  SOURCES plugin.cc table.cc
  WEB_ENTRY web/index.tsx
  LIBRARIES runboard::markdown)

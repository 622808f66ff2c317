cmake_minimum_required(VERSION 3.25)
project(runboard_images LANGUAGES CXX)

find_package(runboard REQUIRED COMPONENTS markdown)

runboard_add_plugin(images
  SOURCES plugin.cc
  WEB_ENTRY web/index.tsx
  LIBRARIES runboard::markdown)

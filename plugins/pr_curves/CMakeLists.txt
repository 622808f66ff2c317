cmake_minimum_required(VERSION 3.25)
project(runboard_pr_curves LANGUAGES CXX)

find_package(runboard REQUIRED COMPONENTS markdown)

runboard_add_plugin(pr_curves
  SOURCES plugin.cc
  WEB_ENTRY web/index.tsx
  LIBRARIES runboard::markdown)

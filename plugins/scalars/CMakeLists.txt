cmake_minimum_required(VERSION 3.25)
project(runboard_scalars LANGUAGES CXX)

find_package(runboard REQUIRED COMPONENTS markdown)

runboard_add_plugin(scalars
  SOURCES export.cc export_folder.cc export_rows.cc family.cc index.cc parallel_rows.cc parquet.cc plugin.cc
  WEB_ENTRY web/index.tsx
  RUN_LIST_ENTRY web/run-list.ts
  LIBRARIES runboard::markdown runboard::scalar_chart re2)

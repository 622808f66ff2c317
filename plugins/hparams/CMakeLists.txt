cmake_minimum_required(VERSION 3.25)
project(runboard_hparams LANGUAGES CXX)

find_package(runboard REQUIRED)

runboard_add_plugin(hparams
  SOURCES condition.cc download.cc experiment.cc grouping.cc logged.cc plugin.cc request.cc run_table.cc
          session_groups.cc table_routes.cc
  WEB_ENTRY web/index.tsx
  RUN_LIST_ENTRY web/run-list.tsx
  LIBRARIES re2 $<TARGET_NAME_IF_EXISTS:protozero> $<TARGET_NAME_IF_EXISTS:rapidjson>)

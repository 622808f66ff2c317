cmake_minimum_required(VERSION 3.25)
project(runboard_hparams LANGUAGES CXX)

find_package(runboard REQUIRED COMPONENTS proto)
find_package(yaml-cpp REQUIRED)

runboard_add_plugin(hparams
  SOURCES condition.cc course.cc credentials.cc download.cc experiment.cc grid.cc grouping.cc job_settings.cc jobs.cc
          logged.cc plugin.cc request.cc run_table.cc runs_command.cc session_groups.cc settings_text.cc siblings.cc
          standings.cc table_routes.cc yaml_settings.cc
  WEB_ENTRY web/index.tsx
  RUN_LIST_ENTRY web/run-list.tsx
  LIBRARIES runboard::proto re2 yaml-cpp $<TARGET_NAME_IF_EXISTS:protozero> $<TARGET_NAME_IF_EXISTS:rapidjson>)

cmake_minimum_required(VERSION 3.25)
project(runboard_hparams LANGUAGES CXX)

find_package(runboard REQUIRED COMPONENTS proto)
find_package(yaml-cpp REQUIRED)

runboard_add_plugin(hparams
  SOURCES jobs.cc plugin.cc
          settings/credentials.cc settings/job_settings.cc settings/logged.cc settings/settings_text.cc
          settings/yaml_settings.cc
          status/job_progress.cc status/siblings.cc status/standings.cc status/writer_clock.cc
          table/condition.cc table/grid.cc table/grouping.cc table/run_table.cc table/runs_command.cc
          table/table_routes.cc
          tensorboard/download.cc tensorboard/experiment.cc tensorboard/request.cc tensorboard/session_groups.cc
  WEB_ENTRY web/index.tsx
  RUN_LIST_ENTRY web/run-list.tsx
  LIBRARIES runboard::proto re2 yaml-cpp $<TARGET_NAME_IF_EXISTS:protozero> $<TARGET_NAME_IF_EXISTS:rapidjson>)
target_include_directories(hparams PRIVATE .)

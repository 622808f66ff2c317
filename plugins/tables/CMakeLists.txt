cmake_minimum_required(VERSION 3.25)
project(runboard_tables LANGUAGES CXX)

find_package(runboard REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

runboard_add_plugin(tables
  SOURCES cells.cc columns.cc csv_header.cc csv_log.cc csv_rows.cc file_names.cc json_log.cc plugin.cc rollouts.cc
          row_writer.cc text_chunk.cc trainer_state.cc
  LIBRARIES ${CSV_LIBRARY} $<TARGET_NAME_IF_EXISTS:rapidjson>)

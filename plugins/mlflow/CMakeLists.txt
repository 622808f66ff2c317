cmake_minimum_required(VERSION 3.25)
project(runboard_mlflow LANGUAGES CXX)

find_package(runboard REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(yaml-cpp REQUIRED)

runboard_add_plugin(mlflow
  SOURCES database.cc folders.cc plugin.cc run_record.cc tables.cc
  LIBRARIES SQLite::SQLite3 yaml-cpp $<TARGET_NAME_IF_EXISTS:rapidjson>)

cmake_minimum_required(VERSION 3.25)
project(runboard_sql LANGUAGES CXX)

find_package(runboard REQUIRED COMPONENTS proto)
find_package(SQLite3 REQUIRED)

runboard_add_plugin(sql
  SOURCES importer.cc plugin.cc reader.cc schema.cc tensors.cc
  LIBRARIES runboard::proto SQLite::SQLite3)

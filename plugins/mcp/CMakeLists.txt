cmake_minimum_required(VERSION 3.25)
project(runboard_mcp LANGUAGES CXX)

find_package(runboard REQUIRED)

runboard_add_plugin(mcp
  SOURCES call.cc finding_tools.cc job_tools.cc plugin.cc profile_tools.cc protocol.cc series_tool.cc
  LIBRARIES $<TARGET_NAME_IF_EXISTS:rapidjson>)

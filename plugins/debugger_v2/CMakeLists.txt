cmake_minimum_required(VERSION 3.25)
project(runboard_debugger_v2 LANGUAGES CXX)

find_package(runboard REQUIRED COMPONENTS proto)

runboard_add_plugin(debugger_v2
  SOURCES debug_event.cc discovery.cc dump.cc followed_file.cc tensor_stats.cc library.cc lineage.cc page_routes.cc plugin.cc
          program.cc program_routes.cc step_route.cc timeline_routes.cc
  WEB_ENTRY web/index.tsx
  LIBRARIES runboard::proto $<TARGET_NAME_IF_EXISTS:protozero>)

cmake_minimum_required(VERSION 3.25)
project(runboard_health LANGUAGES CXX)

find_package(runboard REQUIRED)

runboard_add_plugin(health
  SOURCES checkup.cc divergence.cc findings.cc nonfinite.cc plugin.cc precursors.cc spikes.cc tag_names.cc
  WEB_ENTRY web/index.tsx
  RUN_LIST_ENTRY web/run-list.tsx)

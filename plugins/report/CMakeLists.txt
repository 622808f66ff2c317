cmake_minimum_required(VERSION 3.25)
project(runboard_report LANGUAGES CXX)

find_package(runboard REQUIRED)

# The script that runs inside a report is bundled as worker.js, since index.js would be taken for a tab.
runboard_add_plugin(report
  SOURCES cards.cc contents.cc document.cc plugin.cc view.cc
  RUN_LIST_ENTRY web/run-list.tsx
  WORKER_ENTRY web/report.tsx
  LIBRARIES re2 $<TARGET_NAME_IF_EXISTS:rapidjson>)

cmake_minimum_required(VERSION 3.25)
project(runboard_jobs LANGUAGES CXX)

find_package(runboard REQUIRED)

runboard_add_plugin(jobs
  SOURCES format_copies.cc job_files.cc layouts.cc plan.cc plugin.cc trackers.cc
  RUN_LIST_ENTRY web/run-list.tsx)

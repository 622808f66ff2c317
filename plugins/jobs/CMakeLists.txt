cmake_minimum_required(VERSION 3.25)
project(runboard_jobs LANGUAGES CXX)

find_package(runboard REQUIRED)

runboard_add_plugin(jobs
  SOURCES layouts.cc plan.cc plugin.cc trackers.cc twins.cc)

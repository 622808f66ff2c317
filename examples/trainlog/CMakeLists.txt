cmake_minimum_required(VERSION 3.25)
project(trainlog LANGUAGES CXX)

find_package(runboard REQUIRED)
runboard_add_plugin(trainlog SOURCES trainlog.cc)

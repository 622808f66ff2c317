cmake_minimum_required(VERSION 3.25)
project(hello LANGUAGES CXX)

find_package(runboard REQUIRED)
runboard_add_plugin(hello SOURCES hello.cc ASSETS web)

cmake_minimum_required(VERSION 3.18)
project(uses_proto LANGUAGES CXX)

find_package(runboard REQUIRED COMPONENTS proto)
runboard_add_plugin(uses_proto SOURCES plugin.cc LIBRARIES runboard::proto)

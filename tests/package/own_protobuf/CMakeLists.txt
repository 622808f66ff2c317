cmake_minimum_required(VERSION 3.25)
project(own_protobuf LANGUAGES CXX)

find_package(runboard REQUIRED)
if(NOT TARGET protobuf::libprotobuf)
  find_package(Protobuf REQUIRED)
endif()
runboard_add_plugin(own_protobuf SOURCES plugin.cc LIBRARIES protobuf::libprotobuf runboard::scalar_chart)

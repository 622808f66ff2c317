cmake_minimum_required(VERSION 3.25)
project(runboard_wandb LANGUAGES CXX)

find_package(runboard REQUIRED COMPONENTS proto)
find_package(ZLIB REQUIRED)

runboard_add_plugin(wandb
  SOURCES console.cc framing.cc history.cc media.cc plugin.cc records.cc
  LIBRARIES runboard::proto ZLIB::ZLIB $<TARGET_NAME_IF_EXISTS:protozero> $<TARGET_NAME_IF_EXISTS:rapidjson>)

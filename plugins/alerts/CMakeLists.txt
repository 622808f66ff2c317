cmake_minimum_required(VERSION 3.25)
project(runboard_alerts LANGUAGES CXX)

find_package(runboard REQUIRED)
find_package(CURL 7.75 REQUIRED)

# libcurl is opened on first use, so only its headers are needed here.
runboard_add_plugin(alerts
  SOURCES alerter.cc channel.cc command.cc ledger.cc message.cc plugin.cc survey.cc watch.cc webhook.cc
  LIBRARIES ${CMAKE_DL_LIBS} $<TARGET_NAME_IF_EXISTS:rapidjson>)
target_include_directories(alerts SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})

cmake_minimum_required(VERSION 3.25)
project(runboard_s3 LANGUAGES CXX)

find_package(runboard REQUIRED)
find_package(CURL 7.75 REQUIRED)
find_package(EXPAT REQUIRED)

# libcurl is opened on first use, so only its headers are needed here.
runboard_add_plugin(s3
  SOURCES answers.cc bucket.cc http_client.cc plugin.cc settings.cc shared_files.cc
  LIBRARIES EXPAT::EXPAT ${CMAKE_DL_LIBS})
target_include_directories(s3 SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})

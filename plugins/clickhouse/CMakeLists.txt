cmake_minimum_required(VERSION 3.25)
project(runboard_clickhouse LANGUAGES CXX)

find_package(runboard REQUIRED)
find_package(CURL 7.75 REQUIRED)

# libcurl is opened on first use, so only its headers are needed here.
runboard_add_plugin(clickhouse
  SOURCES address.cc database.cc http_client.cc plugin.cc range_query.cc schema.cc
          push/batch.cc push/command.cc push/comparison.cc push/job_row.cc push/list_summary.cc push/logged_job.cc
          push/lost_files.cc push/point_lists.cc push/pusher.cc push/restorer.cc push/resumption.cc push/series_sender.cc
          push/tag_comparison.cc
          serve/bin_query.cc serve/catalog.cc serve/job_description.cc serve/point_cache.cc serve/point_reader.cc
          serve/tensor_reader.cc
  LIBRARIES ${CMAKE_DL_LIBS})
target_include_directories(clickhouse PRIVATE .)
target_include_directories(clickhouse SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})

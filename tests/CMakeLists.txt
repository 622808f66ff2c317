find_package(Boost 1.81 REQUIRED CONFIG COMPONENTS unit_test_framework)

add_subdirectory(abi)
add_subdirectory(bench)
add_subdirectory(fixtures)
add_subdirectory(fuzz)
add_subdirectory(package/own_protobuf)
add_subdirectory(package/uses_proto)

# Each file holds one suite, which is named after it and is one test to CTest. Its helpers are in the suite's
# namespace, so that several files can be compiled and linted as one.
set(suites
  abi/abi_test.cc
  host/commands/commands_test.cc
  host/commands/stand_in_test.cc
  host/flags/flag_values_test.cc
  host/flags/flags_file_test.cc
  host/flags/log_roots_test.cc
  host/http/access_test.cc
  host/http/core_routes_test.cc
  host/http/protocol_test.cc
  host/ingest/cache_test.cc
  host/ingest/claimed_file_test.cc
  host/ingest/discovery_test.cc
  host/ingest/event_decoder_test.cc
  host/ingest/event_file_test.cc
  host/ingest/live_test.cc
  host/ingest/properties_test.cc
  host/ingest/short_cuts_test.cc
  host/ingest/tensor_loader_test.cc
  host/modules/drop_in_test.cc
  host/modules/plugin_api_test.cc
  host/modules/refusal_test.cc
  host/modules/together_test.cc
  host/process_test.cc
  host/staying_up_test.cc
  host/store/attempts_test.cc
  host/store/column_test.cc
  host/store/history_test.cc
  package/install_test.cc
  plugins/alerts/alerts_test.cc
  plugins/attempt_routes_test.cc
  plugins/debugger/pills_test.cc
  plugins/debugger/replay_test.cc
  plugins/debugger/stepping_test.cc
  plugins/debugger/tensor_data_test.cc
  plugins/debugger_v2/dump_files_test.cc
  plugins/debugger_v2/dump_routes_test.cc
  plugins/derive_test.cc
  plugins/page_routes_test.cc
  plugins/samples_test.cc
  plugins/workspace_test.cc
  plugins/graphs/graph_routes_test.cc
  plugins/graphs/view_test.cc
  plugins/health/check_test.cc
  plugins/health/health_test.cc
  plugins/hparams/hparams_test.cc
  plugins/hparams/settings_test.cc
  plugins/hparams/writer_clock_test.cc
  plugins/links_test.cc
  plugins/media/batches_test.cc
  plugins/media/tensors_test.cc
  plugins/profile/analysis_test.cc
  plugins/profile/capture_test.cc
  plugins/profile/hlo_test.cc
  plugins/profile/profile_catalog_test.cc
  plugins/profile/profile_damage_test.cc
  plugins/profile/profile_formats_test.cc
  plugins/profile/remote_analysis_test.cc
  plugins/profile/timeline_test.cc
  plugins/projector/projector_test.cc
  plugins/readers/jobs_test.cc
  plugins/readers/tables_test.cc
  plugins/readers/trackers_test.cc
  plugins/s3/bucket_test.cc
  plugins/scalars/analysis_routes_test.cc
  plugins/scalars/chart_test.cc
  plugins/scalars/export_test.cc
  plugins/scalars/frameworks_test.cc
  plugins/scalars/growing_test.cc
  plugins/scalars/tensorboard_routes_test.cc
  plugins/sql/database_test.cc
  sdk/event_writer_test.cc
  sdk/formats_test.cc
  sdk/hierarchy_test.cc)

add_executable(runboard_tests support/events.cc support/json.cc support/main.cc ${suites})
set(writer_clock ${PROJECT_SOURCE_DIR}/plugins/hparams/status/writer_clock.cc)
target_sources(runboard_tests PRIVATE ${writer_clock})
set_source_files_properties(${writer_clock} PROPERTIES INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/plugins/hparams)
target_compile_definitions(runboard_tests PRIVATE
  BOOST_TEST_DYN_LINK
  RUNBOARD_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
  RUNBOARD_BUILD_DIR="${PROJECT_BINARY_DIR}")
# The tests wait on servers, and building them unoptimised takes half the time.
target_compile_options(runboard_tests PRIVATE -O0)
target_link_libraries(runboard_tests PRIVATE
  Boost::unit_test_framework png rapidjson runboard::markdown runboard::proto runboard::rpc runboard::testing
  runboard_modules sqlite3 ZLIB::ZLIB)
runboard_set_sanitizer_options(runboard_tests)
set_target_properties(runboard_tests PROPERTIES UNITY_BUILD_BATCH_SIZE 9)
set_source_files_properties(support/events.cc support/json.cc support/main.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(RUNBOARD_SANITIZER)
  set_source_files_properties(host/staying_up_test.cc PROPERTIES COMPILE_DEFINITIONS RUNBOARD_IS_SANITIZED)
endif()
set_source_files_properties(package/install_test.cc PROPERTIES
  COMPILE_DEFINITIONS
  "RUNBOARD_SANITIZER=\"${RUNBOARD_SANITIZER}\";RUNBOARD_USES_SYSTEM_LIBRARIES=$<NOT:$<BOOL:${RUNBOARD_LIBRARIES}>>")

foreach(file IN LISTS suites)
  get_filename_component(suite ${file} NAME_WE)
  add_test(NAME ${suite} COMMAND runboard_tests --run_test=${suite} --report_level=short)
  set_tests_properties(${suite} PROPERTIES ENVIRONMENT RUNBOARD_BINARY=$<TARGET_FILE:runboard::host>)
endforeach()
# With that option, ThreadSanitizer stops at the jump out of the handler of SIGBUS. Only gRPC needs it.
set_property(TEST cache_test APPEND PROPERTY ENVIRONMENT TSAN_OPTIONS=ignore_noninstrumented_modules=0)

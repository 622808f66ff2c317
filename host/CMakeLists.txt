# The parts are libraries so that tests can link them. Each may use only those that it names.
function(runboard_host_part name)
  cmake_parse_arguments(PARSE_ARGV 1 part "" "" "SOURCES;USES;LIBRARIES")
  list(TRANSFORM part_SOURCES PREPEND ${name}/)
  list(TRANSFORM part_USES PREPEND runboard_)
  add_library(runboard_${name} STATIC ${part_SOURCES})
  target_include_directories(runboard_${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(runboard_${name} PUBLIC runboard::sdk fmt::fmt ${part_USES} PRIVATE ${part_LIBRARIES})
endfunction()

runboard_host_part(platform
  SOURCES cgroup.cc child_process.cc crash_report.cc folder_watcher.cc mapped_file.cc memory_file.cc resources.cc
  LIBRARIES ${CMAKE_DL_LIBS})

runboard_host_part(base
  SOURCES environment.cc lane.cc log.cc process.cc scheduler.cc thread_pool.cc threads.cc
  USES platform)
set_source_files_properties(base/environment.cc PROPERTIES COMPILE_DEFINITIONS RUNBOARD_VERSION="${PROJECT_VERSION}")

runboard_host_part(store
  SOURCES attempt_assembly.cc block.cc bin_landmarks.cc catalog.cc column.cc copies.cc extent.cc file_contents.cc file_order.cc
          history.cc job_course.cc lost_files.cc merge.cc metadata.cc opening.cc overflow.cc packed_integers.cc renaming.cc
          rerun_evidence.cc reruns.cc resumes.cc run.cc run_list.cc series.cc store.cc stretches.cc track.cc written_order.cc
  USES platform)

runboard_host_part(ingest
  SOURCES cache.cc cache_folder.cc cached_log.cc claimed_file.cc derived_series.cc discovery.cc event_decoder.cc event_file.cc
          experiments.cc file_index.cc file_index_archive.cc job_loader.cc load_status.cc loader.cc on_demand_jobs.cc reader_output.cc segment_writer.cc
          remote_files.cc remote_lister.cc run_loader.cc source_loader.cc tensor_conversion.cc tensor_loader.cc
          track_builder.cc
  USES base store
  LIBRARIES runboard::proto protozero)

runboard_host_part(flags
  SOURCES completion.cc flag_values.cc flags_file.cc help.cc ignored_flags.cc log_roots.cc options.cc settings.cc
  USES base)

runboard_host_part(modules
  SOURCES annotation_store.cc data_table.cc descriptor.cc elf_check.cc known_flags.cc library.cc listing.cc log_files_table.cc
          module_loader.cc on_demand_reads.cc point_reads.cc process_table.cc registry.cc results_table.cc running_plugin.cc
          search_path.cc trial.cc trust.cc
  USES base flags ingest store
  LIBRARIES Boost::headers rapidjson ${CMAKE_DL_LIBS})
target_compile_definitions(runboard_modules PRIVATE BOOST_DLL_USE_STD_FS)

runboard_host_part(http
  SOURCES access.cc core_routes.cc experiment_routes.cc gzip.cc http_table.cc listeners.cc local_request.cc
          negotiation.cc outbox.cc page.cc parameters.cc reply.cc router.cc server.cc spooled_body.cc
  USES base flags modules store
  LIBRARIES Boost::headers ZLIB::ZLIB)
# Beast takes as long as all the rest, and should not be compiled again for a change to them.
set_source_files_properties(http/server.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

runboard_host_part(commands
  SOURCES browser.cc inspect.cc list_plugins.cc new_plugin.cc plugin_command.cc runtime.cc serve.cc stand_in.cc
  USES base flags http ingest modules store
  LIBRARIES Boost::headers rapidjson)

add_executable(runboard main.cc)
add_executable(runboard::host ALIAS runboard)
target_link_libraries(runboard PRIVATE runboard_commands)
set_target_properties(runboard PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
runboard_set_sanitizer_options(runboard REPORTS="${PROJECT_BINARY_DIR}/reports/host")

runboard_bundle(kit_bundle NAME kit ENTRY ${PROJECT_SOURCE_DIR}/sdk/web/index.ts IS_KIT)
runboard_bundle(layout_bundle NAME graph-layout ENTRY ${PROJECT_SOURCE_DIR}/sdk/web/graph/layout-worker.ts IS_KIT)
runboard_bundle(shell_bundle NAME shell ENTRY web/index.tsx)
set(runboard_kit_bundle ${kit_bundle} PARENT_SCOPE)
runboard_embed_assets(runboard DIRECTORIES web/public BUNDLES ${kit_bundle} ${layout_bundle} ${shell_bundle})

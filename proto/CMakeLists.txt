# One shared library holds every schema: protobuf aborts the process if two modules each bring a copy.
set(schemas debugger dump event graph hlo hparams profiler projector run_metadata summaries tensor traces wandb)

foreach(schema IN LISTS schemas)
  set(stem ${CMAKE_CURRENT_BINARY_DIR}/runboard/proto/${schema})
  add_custom_command(
    OUTPUT ${stem}.pb.cc ${stem}.pb.h
    COMMAND ${RUNBOARD_PROTOC} --cpp_out=${CMAKE_CURRENT_BINARY_DIR} runboard/proto/${schema}.proto
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS runboard/proto/${schema}.proto
    VERBATIM)
  list(APPEND generated ${stem}.pb.cc)
endforeach()

add_library(runboard_proto SHARED ${generated})
add_library(runboard::proto ALIAS runboard_proto)
target_include_directories(runboard_proto SYSTEM PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}> $<INSTALL_INTERFACE:include>)
target_link_libraries(runboard_proto PUBLIC protobuf::libprotobuf)
set_target_properties(runboard_proto PROPERTIES
  COMPILE_OPTIONS ""
  UNITY_BUILD OFF
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/runboard)

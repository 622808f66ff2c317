function(runboard_header_library name)
  cmake_parse_arguments(PARSE_ARGV 1 library "" "FOLDER" "LIBRARIES")
  add_library(runboard_${name} INTERFACE)
  add_library(runboard::${name} ALIAS runboard_${name})
  set_target_properties(runboard_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(runboard_${name} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${library_FOLDER}> $<INSTALL_INTERFACE:include>)
  target_link_libraries(runboard_${name} INTERFACE ${library_LIBRARIES})
endfunction()

# Before glibc 2.34, threads are a library of their own.
runboard_header_library(sdk FOLDER include LIBRARIES -pthread)
runboard_header_library(markdown FOLDER include LIBRARIES runboard::sdk libcmark-gfm-extensions.a libcmark-gfm.a)
runboard_header_library(testing FOLDER testing/include LIBRARIES runboard::sdk)
runboard_header_library(rpc FOLDER include LIBRARIES runboard::sdk ${CMAKE_DL_LIBS})

# The companion that <runboard/rpc.h> opens. Linking gRPC's libraries by name spares configuring from its whole package.
find_path(GRPC_INCLUDE_DIR grpcpp/grpcpp.h REQUIRED)
add_library(runboard_grpc MODULE rpc/addresses.cc rpc/grpc_library.cc)
target_include_directories(runboard_grpc SYSTEM PRIVATE ${GRPC_INCLUDE_DIR})
target_link_libraries(runboard_grpc PRIVATE runboard::sdk grpc++ grpc gpr absl_synchronization)
target_link_options(runboard_grpc PRIVATE LINKER:--copy-dt-needed-entries $<$<NOT:$<BOOL:${RUNBOARD_SANITIZER}>>:LINKER:--no-undefined>)
set_target_properties(runboard_grpc PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/runboard)
add_dependencies(runboard_rpc runboard_grpc)

# TensorFlow's graphs, made ready for the kit's viewer.
add_library(runboard_graph_def STATIC graph_def/attribute_text.cc graph_def/text_format.cc graph_def/viewed_graph.cc)
add_library(runboard::graph_def ALIAS runboard_graph_def)
target_link_libraries(runboard_graph_def PUBLIC runboard::sdk runboard::proto)
set_target_properties(runboard_graph_def PROPERTIES
  EXPORT_NAME graph_def
  CXX_VISIBILITY_PRESET hidden
  POSITION_INDEPENDENT_CODE ON)

# The routes behind the kit's charts of scalars.
add_library(runboard_scalar_chart STATIC
  scalar_chart/encoding.cc scalar_chart/group_line.cc scalar_chart/groups_route.cc scalar_chart/line.cc
  scalar_chart/lines_route.cc scalar_chart/median_search.cc scalar_chart/member.cc scalar_chart/sweep.cc scalar_chart/points_route.cc scalar_chart/view.cc)
add_library(runboard::scalar_chart ALIAS runboard_scalar_chart)
target_link_libraries(runboard_scalar_chart PUBLIC runboard::sdk)
set_target_properties(runboard_scalar_chart PROPERTIES
  EXPORT_NAME scalar_chart
  CXX_VISIBILITY_PRESET hidden
  POSITION_INDEPENDENT_CODE ON)

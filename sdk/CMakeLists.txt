function(runboard_header_library name)
  cmake_parse_arguments(PARSE_ARGV 1 library "" "FOLDER" "LIBRARIES")
  add_library(runboard_${name} INTERFACE)
  add_library(runboard::${name} ALIAS runboard_${name})
  set_target_properties(runboard_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(runboard_${name} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${library_FOLDER}> $<INSTALL_INTERFACE:include>)
  target_link_libraries(runboard_${name} INTERFACE ${library_LIBRARIES})
endfunction()

runboard_header_library(sdk FOLDER include)
runboard_header_library(markdown FOLDER include LIBRARIES runboard::sdk cmark-gfm-extensions cmark-gfm)
runboard_header_library(testing FOLDER testing/include LIBRARIES runboard::sdk)

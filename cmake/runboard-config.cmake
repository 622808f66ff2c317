# find_package(runboard [COMPONENTS markdown proto])
#
# Always: runboard_add_plugin(), runboard_add_plugin_test(), and the targets runboard::sdk, runboard::rpc,
# runboard::scalar_chart, runboard::testing and runboard::host. They need nothing but a compiler.
#   markdown  runboard::markdown, for <runboard/markdown.h>. Needs cmark-gfm.
#   proto     runboard::proto, our schemas, and runboard::graph_def. Needs protobuf.
#             Both are outside the ABI promise: rebuild for each release.
if(CMAKE_VERSION VERSION_LESS 3.18)
  message(FATAL_ERROR "runboard's package needs CMake 3.18 or later")
endif()

include(${CMAKE_CURRENT_LIST_DIR}/runboard-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/RunboardPlugin.cmake)

# Whoever has protobuf can use the schemas, with or without naming the component.
get_property(runboard_languages GLOBAL PROPERTY ENABLED_LANGUAGES)
set(runboard_proto_NEEDS "protobuf (Debian: libprotobuf-dev)")
if(NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/runboard-proto-targets.cmake)
  set(runboard_proto_NEEDS "the .deb or a build of your own; the wheel and the archive keep their protobuf private")
elseif(CXX IN_LIST runboard_languages AND Protobuf_DIR)
  find_package(Protobuf QUIET CONFIG)
elseif(CXX IN_LIST runboard_languages)
  find_package(Protobuf QUIET)
endif()
if(Protobuf_FOUND AND EXISTS ${CMAKE_CURRENT_LIST_DIR}/runboard-proto-targets.cmake)
  include(${CMAKE_CURRENT_LIST_DIR}/runboard-proto-targets.cmake)
  set(runboard_proto_FOUND TRUE)
endif()

# A portable package's static libraries may need a newer C++ library than this system's.
get_filename_component(runboard_runtime ${CMAKE_CURRENT_LIST_DIR}/../../runboard/libstdc++.so.6 ABSOLUTE)
if(EXISTS ${runboard_runtime})
  set_property(TARGET runboard::scalar_chart APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${runboard_runtime})
endif()

find_path(RUNBOARD_CMARK_GFM_INCLUDE_DIR cmark-gfm-core-extensions.h)
if(RUNBOARD_CMARK_GFM_INCLUDE_DIR)
  set(runboard_markdown_FOUND TRUE)
endif()
set(runboard_markdown_NEEDS "cmark-gfm (Debian: libcmark-gfm-dev and libcmark-gfm-extensions-dev)")

foreach(component IN LISTS runboard_FIND_COMPONENTS)
  if(runboard_FIND_REQUIRED_${component} AND NOT runboard_${component}_FOUND)
    set(runboard_FOUND FALSE)
    set(runboard_NOT_FOUND_MESSAGE "runboard has no component ${component}; it has markdown and proto")
    if(DEFINED runboard_${component}_NEEDS)
      set(runboard_NOT_FOUND_MESSAGE "runboard's component ${component} needs ${runboard_${component}_NEEDS}")
    endif()
  endif()
endforeach()

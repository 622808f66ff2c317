add_library(runboard_sdk INTERFACE)
add_library(runboard::sdk ALIAS runboard_sdk)
target_include_directories(runboard_sdk INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

add_library(runboard_markdown INTERFACE)
add_library(runboard::markdown ALIAS runboard_markdown)
target_link_libraries(runboard_markdown INTERFACE runboard::sdk cmark-gfm-extensions cmark-gfm)

add_library(runboard_testing INTERFACE)
add_library(runboard::testing ALIAS runboard_testing)
target_include_directories(runboard_testing INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/testing/include>)
target_link_libraries(runboard_testing INTERFACE runboard::sdk)

add_executable(make_logs make_logs.cc)
target_link_libraries(make_logs PRIVATE runboard::sdk)

add_executable(make_graph make_graph.cc)
target_link_libraries(make_graph PRIVATE runboard::proto runboard::sdk)

add_executable(send_pills send_pills.cc)
target_include_directories(send_pills PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(send_pills PRIVATE runboard::rpc)
# Beside the test program, from where <runboard/rpc.h> finds its companion.
set_target_properties(send_pills PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

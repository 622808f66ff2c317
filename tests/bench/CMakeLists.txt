add_executable(make_logs make_logs.cc)
target_link_libraries(make_logs PRIVATE runboard::sdk)

add_executable(make_graph make_graph.cc)
target_link_libraries(make_graph PRIVATE runboard::proto runboard::sdk)

add_executable(make_logs make_logs.cc)
target_link_libraries(make_logs PRIVATE runboard::sdk)

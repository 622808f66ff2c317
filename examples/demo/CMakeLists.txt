add_executable(cooling_demo cooling.cc)
target_link_libraries(cooling_demo PRIVATE runboard::sdk)

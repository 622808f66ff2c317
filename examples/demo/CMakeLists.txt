add_executable(cooling_demo cooling.cc)
target_link_libraries(cooling_demo PRIVATE runboard::sdk)

# `./dev run` serves these when it is given no logs.
add_custom_command(
  OUTPUT logs.stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf logs
  COMMAND cooling_demo logs
  COMMAND ${CMAKE_COMMAND} -E touch logs.stamp
  DEPENDS cooling_demo
  COMMENT "Writing the demo logs")
add_custom_target(demo_logs DEPENDS logs.stamp)

add_executable(cooling_demo cooling.cc)
target_link_libraries(cooling_demo PRIVATE runboard::sdk)

add_executable(spirals_demo spirals.cc summaries.cc)
target_link_libraries(spirals_demo PRIVATE runboard::sdk png)

# `./dev run` serves these when it is given no logs. Only TensorFlow can write a debugger's dump, so one is copied.
add_custom_command(
  OUTPUT logs.stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf logs
  COMMAND cooling_demo logs/cooling
  COMMAND spirals_demo logs/classifier
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/tests/fixtures/debugger_v2/full_health logs/dump
  COMMAND ${CMAKE_COMMAND} -E touch logs.stamp
  DEPENDS cooling_demo spirals_demo
  COMMENT "Writing the demo logs")
add_custom_target(demo_logs DEPENDS logs.stamp)

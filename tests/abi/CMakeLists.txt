# released/1.0 has the header as it was released, and a C++ plugin with a tab as that release's manual taught it.
# Neither is ever edited.
set(released ${CMAKE_CURRENT_SOURCE_DIR}/released/1.0)

# Built as a third party's plugin of that time was: with nothing of today's SDK.
add_library(frozen MODULE frozen_plugin.c layout.c)
target_include_directories(frozen PRIVATE ${released})
set_target_properties(frozen PROPERTIES PREFIX "" C_STANDARD 11 C_VISIBILITY_PRESET hidden)

# The same sizes, offsets and numbers must hold for today's header.
add_library(todays_layout OBJECT layout.c)
target_link_libraries(todays_layout PRIVATE runboard::sdk)
set_target_properties(todays_layout PROPERTIES C_STANDARD 11)

add_subdirectory(${released}/notes)

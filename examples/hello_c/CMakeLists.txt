cmake_minimum_required(VERSION 3.25)
project(hello_c LANGUAGES C)

find_package(runboard REQUIRED)
runboard_add_plugin(hello_c SOURCES hello.c ASSETS web)
set_target_properties(hello_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)

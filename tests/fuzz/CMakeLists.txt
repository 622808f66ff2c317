# Built in every preset, and run as tests on their seeds and kept findings. Only the preset "address" can also fuzz.
add_library(fuzz_driver OBJECT fuzz.cc)
target_compile_definitions(fuzz_driver PRIVATE RUNBOARD_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_include_directories(fuzz_driver PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(fuzz_driver PUBLIC runboard::testing)
target_compile_options(fuzz_driver PUBLIC $<$<NOT:$<BOOL:${RUNBOARD_SANITIZER}>>:-O0>)
if(RUNBOARD_SANITIZER STREQUAL address)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libclang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}.a
    OUTPUT_VARIABLE libfuzzer OUTPUT_STRIP_TRAILING_WHITESPACE)
  target_compile_definitions(fuzz_driver PRIVATE RUNBOARD_LIBFUZZER)
  target_link_libraries(fuzz_driver PUBLIC ${libfuzzer})
endif()

function(add_fuzzer name)
  add_executable(fuzz_${name} ${name}.cc)
  target_link_libraries(fuzz_${name} PRIVATE fuzz_driver ${ARGN})
  add_test(NAME fuzz_${name}_test COMMAND fuzz_${name})
endfunction()

add_fuzzer(host runboard_http runboard_ingest runboard::proto)

find_package(EXPAT REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(yaml-cpp REQUIRED)

# These link the very objects that are in the plugin.
foreach(plugin IN ITEMS clickhouse debugger debugger_v2 derive graphs hparams mlflow profile projector s3 tables wandb)
  get_target_property(libraries ${plugin} LINK_LIBRARIES)
  list(FILTER libraries EXCLUDE REGEX "^::@|^Eigen3::")
  add_fuzzer(${plugin} ${libraries})
  target_sources(fuzz_${plugin} PRIVATE $<TARGET_OBJECTS:${plugin}>)
  target_include_directories(fuzz_${plugin} PRIVATE ${PROJECT_SOURCE_DIR}/plugins/${plugin})
endforeach()

# The presets "address" and "thread". docs/testing.md says how to use them.
set(RUNBOARD_SANITIZER "" CACHE STRING "address, which brings undefined behaviour and libFuzzer along; or thread")

if(RUNBOARD_SANITIZER STREQUAL address)
  set(checks address,undefined,float-cast-overflow)
  # Libraries that are not instrumented have no type information for vptr to check.
  add_compile_options(-fsanitize=${checks},fuzzer-no-link -fno-sanitize=vptr -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${checks} -fno-sanitize=vptr)
elseif(RUNBOARD_SANITIZER STREQUAL thread)
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
elseif(RUNBOARD_SANITIZER)
  message(FATAL_ERROR "RUNBOARD_SANITIZER must be address or thread")
endif()

# A test does not see what its server prints, so the host is given REPORTS, where it leaves them instead.
function(runboard_set_sanitizer_options target)
  if(RUNBOARD_SANITIZER)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/reports)
    target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests/support/sanitizer_options.c)
    target_compile_definitions(${target} PRIVATE ${ARGN})
  endif()
endfunction()

# The libraries come from the system or from the portable toolchain, and the page's tools from npm.
find_package(Boost 1.81 REQUIRED CONFIG)
# From version 22, only protobuf's own package knows which parts of Abseil it needs. Debian's is older, and has none.
if(Protobuf_DIR)
  find_package(Protobuf REQUIRED CONFIG)
else()
  find_package(Protobuf REQUIRED)
endif()
if(NOT RUNBOARD_PROTOC)
  set(RUNBOARD_PROTOC protobuf::protoc)
endif()
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)

find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)
add_library(protozero INTERFACE)
target_include_directories(protozero SYSTEM INTERFACE ${PROTOZERO_INCLUDE_DIR})

# RapidJSON 1.1.0 has an assignment to a const member, which clang 19 rejects, and adds to a null pointer, which is
# undefined. A mended copy is found first.
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/document.h REQUIRED)
block()
  file(GLOB_RECURSE names RELATIVE ${RAPIDJSON_INCLUDE_DIR} ${RAPIDJSON_INCLUDE_DIR}/rapidjson/*.h)
  foreach(name IN LISTS names)
    file(READ ${RAPIDJSON_INCLUDE_DIR}/${name} header)
    string(REGEX REPLACE "GenericStringRef& operator=\\(const GenericStringRef& rhs\\) {[^}]*}" "" header "${header}")
    string(REPLACE "stackTop_ + sizeof(T) * count > stackEnd_" "sizeof(T) * count > size_t(stackEnd_ - stackTop_)"
      header "${header}")
    file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/mended/${name} CONTENT "${header}")
  endforeach()
endblock()
add_library(rapidjson INTERFACE)
target_include_directories(rapidjson SYSTEM INTERFACE ${PROJECT_BINARY_DIR}/mended ${RAPIDJSON_INCLUDE_DIR})

set(lock_file ${PROJECT_SOURCE_DIR}/package-lock.json)
set(installed_lock_file ${PROJECT_SOURCE_DIR}/node_modules/.package-lock.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${lock_file})
if(NOT ${installed_lock_file} IS_NEWER_THAN ${lock_file} OR NOT EXISTS ${installed_lock_file})
  find_program(NPM npm REQUIRED)
  message(STATUS "Installing the page's packages")
  execute_process(COMMAND ${NPM} ci --no-audit --no-fund WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND_ERROR_IS_FATAL ANY)
endif()

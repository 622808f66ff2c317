# How the project's own code is compiled.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Most of a source's time goes into the headers that its neighbours include too, so a target's sources are compiled
# together. Names in unnamed namespaces must therefore differ within a target.
option(CMAKE_UNITY_BUILD "Compile the sources of each target in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 32)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)
# GCC 12 reports overlaps that cannot happen in `"text" + std::string`.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)

if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  # Bytes must compare as they do on x86. The notes are about calls from code that GCC 9 built.
  add_compile_options(-fsigned-char -Wno-psabi)
endif()

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With relative paths, one cache serves every checkout.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

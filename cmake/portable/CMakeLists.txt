# Builds the libraries that conda-forge lacks, for the portable toolchain where apt does not have them.
cmake_minimum_required(VERSION 3.25)
project(missing_libraries LANGUAGES C)

set(CMAKE_BUILD_TYPE Release)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(sources ${RUNBOARD_TOOLCHAIN_DIR}/sources)

install(DIRECTORY ${sources}/protozero/include/protozero DESTINATION include)
install(FILES ${sources}/protozero/LICENSE.md DESTINATION licenses/protozero)

# It is under the LGPL, so it stays a library that users can replace.
add_library(csv SHARED ${sources}/libcsv/libcsv.c)
install(TARGETS csv DESTINATION lib)
install(FILES ${sources}/libcsv/csv.h DESTINATION include)
install(FILES ${sources}/libcsv/COPYING DESTINATION licenses/libcsv)

if(NOT EXISTS ${RUNBOARD_LIBRARIES}/include/cmark-gfm.h)
  set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
  set(CMARK_SHARED OFF)
  set(CMARK_TESTS OFF)
  add_subdirectory(${sources}/cmark-gfm cmark-gfm)
  install(FILES ${sources}/cmark-gfm/COPYING DESTINATION licenses/cmark-gfm)
endif()

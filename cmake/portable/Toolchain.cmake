# Builds with what scripts/toolchain.sh has installed, and with no library of the system.
if(NOT RUNBOARD_TOOLCHAIN_DIR)
  set(RUNBOARD_TOOLCHAIN_DIR $ENV{RUNBOARD_TOOLCHAIN_DIR} CACHE PATH "Where the portable toolchain lies")
  set(RUNBOARD_ARCHITECTURE $ENV{RUNBOARD_ARCHITECTURE} CACHE STRING "x86_64 or aarch64")
endif()
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES RUNBOARD_TOOLCHAIN_DIR RUNBOARD_ARCHITECTURE)
cmake_host_system_information(RESULT own_architecture QUERY OS_PLATFORM)
if(NOT RUNBOARD_ARCHITECTURE STREQUAL own_architecture)
  set(CMAKE_SYSTEM_NAME Linux)
  set(CMAKE_SYSTEM_PROCESSOR ${RUNBOARD_ARCHITECTURE})
endif()

set(compilers ${RUNBOARD_TOOLCHAIN_DIR}/${RUNBOARD_ARCHITECTURE}/compiler/bin/${RUNBOARD_ARCHITECTURE}-conda-linux-gnu)
set(CMAKE_C_COMPILER ${compilers}-gcc)
set(CMAKE_CXX_COMPILER ${compilers}-g++)
set(RUNBOARD_PROTOC ${RUNBOARD_TOOLCHAIN_DIR}/${own_architecture}/libraries/bin/protoc)

set(RUNBOARD_LIBRARIES ${RUNBOARD_TOOLCHAIN_DIR}/${RUNBOARD_ARCHITECTURE}/libraries)
list(APPEND CMAKE_PREFIX_PATH ${RUNBOARD_LIBRARIES} ${RUNBOARD_TOOLCHAIN_DIR}/headers)
set(CMAKE_IGNORE_PREFIX_PATH /usr /usr/local)
set(Protobuf_DIR ${RUNBOARD_LIBRARIES}/lib/cmake/protobuf)

# Arm would round a * b + c once and x86 twice, and their results would differ.
set(CMAKE_C_FLAGS_INIT
  "-isystem ${RUNBOARD_LIBRARIES}/include -ffile-prefix-map=${RUNBOARD_TOOLCHAIN_DIR}=toolchain -ffp-contract=off")
set(CMAKE_CXX_FLAGS_INIT ${CMAKE_C_FLAGS_INIT})
foreach(kind IN ITEMS EXE MODULE SHARED)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-L${RUNBOARD_LIBRARIES}/lib -Wl,-rpath,${RUNBOARD_LIBRARIES}/lib,--as-needed")
endforeach()

# Installs the page kit, with declarations that let a third party type-check a tab without any package of ours or npm's.
# Run as a script, with FOLDER, it makes the declarations in that folder stand alone.
if(CMAKE_SCRIPT_MODE_FILE)
  # tsc keeps the imports of style sheets, which the page has loaded already.
  file(GLOB_RECURSE declarations ${FOLDER}/*.d.ts)
  foreach(file IN LISTS declarations)
    file(READ ${file} text)
    string(REGEX REPLACE "import \"[^\"]*\\.css\";\n" "" text "${text}")
    file(WRITE ${file} "${text}")
  endforeach()

  # The kit's types mention Preact's. In a node_modules folder, a compiler finds them with no setting.
  set(packages ${CMAKE_CURRENT_LIST_DIR}/../node_modules)
  file(GLOB files RELATIVE ${packages}
    ${packages}/preact/package.json ${packages}/preact/LICENSE ${packages}/preact/src/*.d.ts
    ${packages}/preact/hooks/src/index.d.ts ${packages}/preact/jsx-runtime/src/index.d.ts
    ${packages}/@preact/*/package.json ${packages}/@preact/*/LICENSE ${packages}/@preact/*/dist/*.d.ts)
  foreach(file IN LISTS files)
    cmake_path(GET file PARENT_PATH parent)
    file(COPY ${packages}/${file} DESTINATION ${FOLDER}/node_modules/${parent})
  endforeach()
  return()
endif()

include(GNUInstallDirs)
find_program(RUNBOARD_TSC tsc HINTS ${PROJECT_SOURCE_DIR}/node_modules/.bin REQUIRED)

set(kit_types ${PROJECT_BINARY_DIR}/kit_types)
file(GLOB_RECURSE kit_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/sdk/web/*)
add_custom_command(
  OUTPUT ${kit_types}.stamp
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${kit_types}
  COMMAND ${RUNBOARD_TSC} --project ${PROJECT_SOURCE_DIR}/sdk/web/tsconfig.types.json --outDir ${kit_types}
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${kit_types} -P ${CMAKE_CURRENT_LIST_FILE}
  COMMAND ${CMAKE_COMMAND} -E touch ${kit_types}.stamp
  DEPENDS ${kit_sources} ${PROJECT_SOURCE_DIR}/package-lock.json ${CMAKE_CURRENT_LIST_FILE}
  COMMENT "Declaring the kit's types"
  VERBATIM)
add_custom_target(kit_types ALL DEPENDS ${kit_types}.stamp)
add_dependencies(product kit_types)

install(DIRECTORY ${runboard_kit_bundle}/ ${kit_types}/ DESTINATION ${CMAKE_INSTALL_DATADIR}/runboard/kit)

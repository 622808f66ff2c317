# runboard_add_plugin() and its helpers. Bundled plugins and third parties' use the same ones.
include_guard(GLOBAL)

# runboard_add_plugin(NAME SOURCES file... [ASSETS folder] [WEB_ENTRY file] [RUN_LIST_ENTRY file]
#                     [WORKER_ENTRY file] [LIBRARIES library...])
#
# Builds NAME.so from C or C++ sources, as the target NAME.
#   ASSETS          A folder whose files are embedded as they are. Its index.js draws the tab, and index.css styles it.
#   WEB_ENTRY       A TypeScript or JavaScript file that esbuild bundles into index.js and index.css.
#   RUN_LIST_ENTRY  The same for run_list.js and run_list.css, which add to the run list.
#   WORKER_ENTRY    The same for worker.js, which the tab may run as a Web Worker.
function(runboard_add_plugin name)
  cmake_parse_arguments(PARSE_ARGV 1 plugin "" "ASSETS;WEB_ENTRY;RUN_LIST_ENTRY;WORKER_ENTRY" "SOURCES;LIBRARIES")
  if(plugin_UNPARSED_ARGUMENTS OR NOT plugin_SOURCES)
    message(FATAL_ERROR "Usage: runboard_add_plugin(NAME SOURCES file... [ASSETS folder] [WEB_ENTRY file] [LIBRARIES ...])")
  endif()

  add_library(${name} MODULE ${plugin_SOURCES})
  target_link_libraries(${name} PRIVATE runboard::sdk ${plugin_LIBRARIES})
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  if(CXX IN_LIST languages)
    target_compile_features(${name} PRIVATE cxx_std_20)
  endif()
  # Only the entry point is exported, or modules would share their inline variables and templates.
  set(exports ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/plugin.exports)
  set_target_properties(${name} PROPERTIES PREFIX "" C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden)
  # A sanitizer's run-time is in the host.
  target_link_options(${name} PRIVATE "LINKER:--version-script=${exports}"
    $<$<NOT:$<BOOL:${RUNBOARD_SANITIZER}>>:LINKER:--no-undefined>)

  set(bundles "")
  set(entry_kinds WEB_ENTRY RUN_LIST_ENTRY WORKER_ENTRY)
  set(bundle_names index run_list worker)
  foreach(kind bundle_name IN ZIP_LISTS entry_kinds bundle_names)
    if(plugin_${kind})
      runboard_bundle(bundle NAME ${bundle_name} ENTRY ${plugin_${kind}} FOLDER ${name})
      list(APPEND bundles ${bundle})
    endif()
  endforeach()
  runboard_embed_assets(${name} DIRECTORIES ${plugin_ASSETS} BUNDLES ${bundles})
endfunction()

# runboard_add_plugin_test(NAME PLUGIN target SOURCES file... [LIBRARIES library...])
#
# Builds a test program on <runboard/testing.h>, and adds it to CTest. Its Servers load the plugin's folder.
function(runboard_add_plugin_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "PLUGIN" "SOURCES;LIBRARIES")
  if(test_UNPARSED_ARGUMENTS OR NOT test_PLUGIN OR NOT test_SOURCES)
    message(FATAL_ERROR "Usage: runboard_add_plugin_test(NAME PLUGIN target SOURCES file... [LIBRARIES library...])")
  endif()
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE runboard::testing ${test_LIBRARIES})
  target_compile_features(${name} PRIVATE cxx_std_20)
  add_dependencies(${name} ${test_PLUGIN})
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT
    "RUNBOARD_BINARY=$<TARGET_FILE:runboard::host>;RUNBOARD_TEST_PLUGINS=$<TARGET_FILE_DIR:${test_PLUGIN}>")
endfunction()

# runboard_bundle(RESULT NAME name ENTRY file [FOLDER name] [IS_KIT])
#
# Bundles ENTRY into NAME.js and NAME.css, and sets RESULT to their folder. All but the kit leave "runboard" to the
# page's import map. A change to any file beside or below ENTRY bundles it again.
function(runboard_bundle result)
  cmake_parse_arguments(PARSE_ARGV 1 bundle "IS_KIT" "NAME;ENTRY;FOLDER" "")
  # As Node does, look in every folder from here upwards.
  set(folder ${CMAKE_CURRENT_SOURCE_DIR})
  while(NOT EXISTS ${folder}/node_modules/.bin/esbuild AND NOT folder STREQUAL "/")
    get_filename_component(folder ${folder} DIRECTORY)
  endwhile()
  find_program(RUNBOARD_ESBUILD esbuild HINTS ${folder}/node_modules/.bin)
  if(NOT RUNBOARD_ESBUILD)
    message(FATAL_ERROR "${bundle_ENTRY} needs esbuild: run `npm install esbuild`, or set RUNBOARD_ESBUILD to its path")
  endif()
  file(GLOB lock_file ${folder}/package-lock.json)
  get_filename_component(entry ${bundle_ENTRY} ABSOLUTE)
  get_filename_component(source_folder ${entry} DIRECTORY)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${source_folder}/*)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/bundles/${bundle_FOLDER}_${bundle_NAME})
  if(bundle_IS_KIT)
    set(imports --jsx-import-source=preact)
  else()
    set(imports --jsx-import-source=runboard --external:runboard --external:runboard/*)
  endif()
  add_custom_command(
    OUTPUT ${folder}.stamp
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${folder}
    COMMAND ${RUNBOARD_ESBUILD} ${bundle_NAME}=${entry} --bundle --minify --format=esm --splitting --target=es2022
            --jsx=automatic ${imports} --chunk-names=${bundle_NAME}-[hash] --outdir=${folder} --log-level=warning
    COMMAND ${CMAKE_COMMAND} -E touch ${folder}.stamp
    DEPENDS ${sources} ${lock_file}
    COMMENT "Bundling ${bundle_ENTRY}"
    VERBATIM)
  set(${result} ${folder} PARENT_SCOPE)
endfunction()

# runboard_embed_assets(TARGET [DIRECTORIES folder...] [BUNDLES folder...])
#
# Defines runboard_embedded_assets() in TARGET, with every file in the folders.
function(runboard_embed_assets target)
  cmake_parse_arguments(PARSE_ARGV 1 embed "" "" "DIRECTORIES;BUNDLES")
  set(folders ${embed_BUNDLES})
  list(TRANSFORM embed_BUNDLES APPEND .stamp OUTPUT_VARIABLE inputs)
  foreach(directory IN LISTS embed_DIRECTORIES)
    get_filename_component(directory ${directory} ABSOLUTE)
    if(NOT IS_DIRECTORY ${directory})
      message(FATAL_ERROR "The assets of ${target} should be in ${directory}, which is no folder")
    endif()
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${directory}/*)
    list(APPEND folders ${directory})
    list(APPEND inputs ${files})
  endforeach()

  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}_assets.cc)
  if(C IN_LIST languages)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${target}_assets.c)
  endif()
  # The list is an input too, so that a deleted asset leaves the module.
  file(GENERATE OUTPUT ${source}.inputs CONTENT "${inputs}")
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/EmbedAssets.cmake)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} "-DFOLDERS=${folders}" -DOUTPUT=${source} -P ${script}
    DEPENDS ${inputs} ${source}.inputs ${script}
    COMMENT "Embedding the assets of ${target}"
    VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()

# The installed tree. Nothing in it names its own place, so it can be moved. The host finds its plugins and template
# relative to itself, which is why the folders are fixed and the build tree has them too.
include(CMakePackageConfigHelpers)

set(package_folder lib/cmake/runboard)
set(doc_folder share/doc/runboard)

set_target_properties(runboard PROPERTIES EXPORT_NAME host INSTALL_RPATH $ORIGIN/../lib/runboard)
set_target_properties(runboard_proto PROPERTIES EXPORT_NAME proto INSTALL_RPATH $ORIGIN)
set_target_properties(runboard_grpc PROPERTIES INSTALL_RPATH $ORIGIN)
set_target_properties(${bundled_plugins} PROPERTIES INSTALL_RPATH $ORIGIN/..)
# Otherwise CMake leaves room for a longer path with an empty entry, which means the working directory.
set_target_properties(runboard runboard_proto runboard_grpc ${bundled_plugins} PROPERTIES BUILD_WITH_INSTALL_RPATH ON)

install(TARGETS runboard runboard_sdk runboard_markdown runboard_rpc runboard_scalar_chart runboard_testing
  EXPORT runboard-targets RUNTIME DESTINATION bin ARCHIVE DESTINATION lib/runboard)
install(TARGETS runboard_proto runboard_graph_def EXPORT runboard-proto-targets DESTINATION lib/runboard)
install(TARGETS runboard_grpc DESTINATION lib/runboard)
install(TARGETS ${bundled_plugins} LIBRARY DESTINATION lib/runboard/plugins)

list(JOIN bundled_plugins ".so\n" names)
file(GENERATE OUTPUT lib/runboard/bundled-plugins.txt CONTENT "${names}.so\n")
install(FILES ${PROJECT_BINARY_DIR}/lib/runboard/bundled-plugins.txt DESTINATION lib/runboard)

install(DIRECTORY sdk/include/runboard sdk/testing/include/runboard DESTINATION include)
install(DIRECTORY proto/runboard ${PROJECT_BINARY_DIR}/proto/runboard DESTINATION include
  FILES_MATCHING PATTERN *.proto PATTERN *.pb.h)

# The package files. The build tree gets them too, so it can serve as a prefix.
set(package_files EmbedAssets.cmake RunboardPlugin.cmake plugin.exports runboard-config.cmake)
foreach(file IN LISTS package_files)
  configure_file(cmake/${file} ${package_folder}/${file} COPYONLY)
endforeach()
write_basic_package_version_file(${package_folder}/runboard-config-version.cmake COMPATIBILITY AnyNewerVersion)
list(APPEND package_files runboard-config-version.cmake)
list(TRANSFORM package_files PREPEND ${PROJECT_BINARY_DIR}/${package_folder}/)
install(FILES ${package_files} DESTINATION ${package_folder})
foreach(set IN ITEMS runboard-targets runboard-proto-targets)
  install(EXPORT ${set} NAMESPACE runboard:: DESTINATION ${package_folder})
  export(EXPORT ${set} NAMESPACE runboard:: FILE ${package_folder}/${set}.cmake)
endforeach()

configure_file(cmake/runboard.pc.in runboard.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/runboard.pc DESTINATION lib/pkgconfig)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/runboard)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/sdk/template ${PROJECT_BINARY_DIR}/share/runboard/template SYMBOLIC)
install(DIRECTORY sdk/template DESTINATION share/runboard PATTERN build EXCLUDE PATTERN .clang-tidy EXCLUDE)

install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${doc_folder})
install(DIRECTORY docs examples DESTINATION ${doc_folder}
  PATTERN build EXCLUDE PATTERN demo EXCLUDE PATTERN __pycache__ EXCLUDE PATTERN .clang-tidy EXCLUDE)
# These are bundled into the page.
foreach(package IN ITEMS preact @preact/signals @preact/signals-core @dagrejs/dagre @dagrejs/graphlib
                         three diff umap-js is-any-array ml-array-max ml-array-min ml-array-rescale
                         ml-levenberg-marquardt ml-matrix)
  string(MAKE_C_IDENTIFIER ${package} name)
  string(REGEX REPLACE "^_" "" name ${name})
  install(FILES node_modules/${package}/LICENSE DESTINATION ${doc_folder}/licenses RENAME ${name})
endforeach()
# These are compiled in. The portable toolchain has notices of its own, which are added with its libraries.
if(NOT RUNBOARD_LIBRARIES)
  foreach(package IN ITEMS libboost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev libcmark-gfm-dev libeigen3-dev
                           libprotozero-dev rapidjson-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${doc_folder}/licenses RENAME ${package} OPTIONAL)
  endforeach()
endif()

# The scripts are made when a shell first needs them, since plugins add commands and flags.
file(GENERATE OUTPUT completions/runboard CONTENT "eval \"$(runboard completion bash)\"\n")
file(GENERATE OUTPUT completions/runboard.fish CONTENT "runboard completion fish | source\n")
install(FILES ${PROJECT_BINARY_DIR}/completions/runboard DESTINATION share/bash-completion/completions)
install(FILES ${PROJECT_BINARY_DIR}/completions/runboard.fish DESTINATION share/fish/vendor_completions.d)

include(InstallKit)

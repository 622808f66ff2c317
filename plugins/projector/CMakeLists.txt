cmake_minimum_required(VERSION 3.25)
project(runboard_projector LANGUAGES CXX)

find_package(runboard REQUIRED COMPONENTS proto)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)

runboard_add_plugin(projector
  SOURCES binary_answers.cc catalog.cc checkpoint.cc config_paths.cc folders.cc hdf5.cc keras_layers.cc matrix.cc plugin.cc
          space.cc tsv.cc vectors.cc
  WEB_ENTRY web/index.tsx
  WORKER_ENTRY web/umap-worker.ts
  LIBRARIES runboard::proto re2 Eigen3::Eigen $<TARGET_NAME_IF_EXISTS:protozero>)

cmake_minimum_required(VERSION 3.25)
project(runboard_debugger LANGUAGES CXX)

find_package(runboard REQUIRED COMPONENTS proto)

runboard_add_plugin(debugger
  SOURCES plugin.cc settings.cc updates.cc
          interactive/gates.cc interactive/goal.cc interactive/routes.cc interactive/run_graphs.cc
          interactive/runtime_graph.cc interactive/session.cc interactive/sources.cc interactive/stepper.cc
          pills/alerts.cc pills/pill.cc pills/pill_files.cc pills/pill_index.cc pills/pill_store.cc pills/recorder.cc
          pills/routes.cc
          stream/chunks.cc stream/event.cc stream/event_stream.cc stream/listener.cc
          tensors/tensor_stats.cc tensors/lists.cc tensors/picture.cc tensors/shown_string.cc tensors/slicing.cc
          tensors/tensor_data.cc tensors/tensor_store.cc tensors/value.cc
  WEB_ENTRY web/index.tsx
  LIBRARIES runboard::graph_def runboard::rpc png re2
            $<TARGET_NAME_IF_EXISTS:protozero> $<TARGET_NAME_IF_EXISTS:rapidjson>)
target_include_directories(debugger PRIVATE .)

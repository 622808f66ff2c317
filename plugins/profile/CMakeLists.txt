cmake_minimum_required(VERSION 3.25)
project(runboard_profile LANGUAGES CXX)

find_package(runboard REQUIRED COMPONENTS proto)

runboard_add_plugin(profile
  SOURCES catalog.cc data_routes.cc listing_routes.cc plugin.cc scanner.cc trace_cache.cc trace_sniffer.cc
          analysis/activity.cc analysis/advice.cc analysis/analysis.cc analysis/backlog.cc analysis/breakdown.cc
          analysis/collective_matching.cc analysis/compare.cc
          analysis/coverage.cc analysis/input.cc analysis/kernels.cc analysis/memory.cc analysis/op_table.cc
          analysis/overview.cc analysis/ranks.cc analysis/roles.cc analysis/straggler.cc
          capture/address.cc capture/calls.cc capture/capture.cc capture/capture_route.cc capture/options.cc
          capture/remote_analysis.cc capture/session_folder.cc
          formats/chrome_categories.cc formats/chrome_events.cc formats/chrome_fields.cc formats/chrome_reader.cc
          formats/chrome_writer.cc formats/json_repair.cc formats/legacy_reader.cc formats/readers.cc
          formats/signatures.cc formats/text_window.cc
          formats/wire_file.cc formats/xplane.cc formats/xspace_kinds.cc formats/xspace_reader.cc
          hlo/excerpt.cc hlo/instruction_text.cc hlo/module.cc hlo/routes.cc hlo/timings.cc
          tables/op_stats.cc tables/tables.cc
          timeline/event.cc timeline/layout.cc timeline/outline.cc timeline/pieces.cc timeline/routes.cc
          timeline/rows.cc timeline/search.cc timeline/totals.cc timeline/window.cc
          trace/arguments.cc trace/builder.cc trace/builder_flows.cc trace/builder_repairs.cc
          trace/packed_texts.cc trace/trace.cc
  WEB_ENTRY web/index.tsx
  LIBRARIES runboard::proto runboard::rpc re2 z $<TARGET_NAME_IF_EXISTS:protozero> $<TARGET_NAME_IF_EXISTS:rapidjson>)
target_include_directories(profile PRIVATE .)

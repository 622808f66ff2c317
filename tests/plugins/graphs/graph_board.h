// A running host with graphs in its logs.
#pragma once

#include <google/protobuf/text_format.h>

#include "runboard/event_writer.h"
#include "runboard/proto/run_metadata.pb.h"
#include "tests/support/board.h"

namespace runboard::testing {

template <typename Message>
Message from_text(const std::string& text) {
  Message message;
  BOOST_TEST_REQUIRE(google::protobuf::TextFormat::ParseFromString(text, &message), text.substr(0, 500));
  return message;
}

struct GraphBoard : Board {
  using Board::Board;

  [[nodiscard]] Answer ask(const std::string& query) const { return get("/data/plugin/graphs/graph?" + query); }
  [[nodiscard]] proto::Graph graph(const std::string& query) const { return from_text<proto::Graph>(ask(query).body); }

  // Logs a blob as the run `name`, with the tag "t", and returns the query for it.
  [[nodiscard]] std::string log(const std::string& name, const char* type, const std::string& blob) const {
    EventWriter(logdir() / name)
        .add_tensor(type, {.tag = "t"}, 0, {.dtype = RUNBOARD_STRING, .shape = {}, .bytes = {}, .strings = {blob}});
    wait_for("/data/plugin/graphs/info", '"' + name + '"');
    return "tag=t&run=" + name;
  }

  [[nodiscard]] std::string log_keras(const std::string& name, const std::string& json) const {
    return log(name, "graph_keras_model", json) + "&conceptual=true";
  }
};

struct RealGraphs : GraphBoard {
  RealGraphs() : GraphBoard({.logdir = source_path("tests/fixtures/logs")}) { wait_until_loaded(); }
};

}  // namespace runboard::testing

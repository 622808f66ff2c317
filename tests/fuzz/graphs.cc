#include "keras_graph.h"
#include "runboard/detail/graph/answers.h"
#include "runboard/graph/viewed_graph.h"
#include "tests/fuzz/fuzz.h"

namespace runboard::fuzz {
namespace {

void view_keras_model(std::string_view input) {
  const graph::ViewedGraph viewed(graphs::keras_graph(input, graphs::LayerDetail::kSettings), {});
  const runboard_request request{};
  std::ignore = graph::Answers(viewed.hierarchy(), Request(request)).summary();
}

}  // namespace

std::vector<Target> targets() {
  return {
      {"keras_config",
       view_keras_model,
       {R"({"class_name":"Functional","config":{"name":"m","input_layers":[["a",0,0]],"output_layers":[["s",0,0]],"layers":[
               {"class_name":"InputLayer","name":"a","config":{"name":"a","rate":1.5e-3},"inbound_nodes":[]},
               {"class_name":"Sequential","name":"s","inbound_nodes":[[["a",0,0,{}]]],"config":{"name":"s","layers":[
                 {"class_name":"Dense","config":{"name":"d","units":8,"dtype":"float32"}}]}},
               {"class_name":"Add","name":"b","config":{"name":"b"},"inbound_nodes":[
                 {"args":[{"class_name":"__keras_tensor__","config":{"keras_history":["s",0,0]}}],"kwargs":{}}]}]}})"}}};
}

}  // namespace runboard::fuzz

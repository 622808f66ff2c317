// Writes the graph of a transformer, as TensorFlow 1 logs one, with as many blocks as it takes to reach a size.
//
// Usage: make_graph LOGDIR NODES
#include <iostream>
#include <span>
#include <string>
#include <vector>

#include "runboard/event_writer.h"
#include "runboard/proto/graph.pb.h"

namespace {

using Names = std::vector<std::string>;

constexpr int kHeads = 8;

class Transformer {
 public:
  explicit Transformer(int nodes) {
    const auto mask = add("inputs/mask", "Placeholder", {});
    auto flow = dense("embedding/", add("inputs/tokens", "Placeholder", {}));
    for (int number = 0; graph_.node_size() < nodes; ++number) {
      const auto block = "encoder/block_" + std::to_string(number) + '/';
      flow =
          add(block + "add_1", "AddV2", {flow, attention(block + "attention/", norm(block + "norm_1/", flow), mask)});
      const auto hidden = add(block + "mlp/gelu", "Gelu", {dense(block + "mlp/up/", norm(block + "norm_2/", flow))});
      flow = add(block + "add_2", "AddV2", {flow, dense(block + "mlp/down/", hidden)});
    }
    add("loss/mean", "Mean", {add("loss/log_softmax", "LogSoftmax", {dense("logits/", norm("final_norm/", flow))})});
  }

  [[nodiscard]] const runboard::proto::Graph& graph() const { return graph_; }

 private:
  std::string add(const std::string& name, const char* op, const Names& inputs) {
    auto& node = *graph_.add_node();
    node.set_name(name);
    node.set_op(op);
    for (const auto& input : inputs) node.add_input(input);
    auto& shapes = *node.add_attr();
    shapes.set_key("_output_shapes");
    auto& shape = *shapes.mutable_value()->mutable_list()->add_shape();
    for (const int size : {-1, 512, 768}) shape.add_dim()->set_size(size);
    return name;
  }

  std::string dense(const std::string& scope, const std::string& input) {
    const auto product = add(scope + "MatMul", "MatMul", {input, add(scope + "kernel", "VariableV2", {})});
    return add(scope + "BiasAdd", "BiasAdd", {product, add(scope + "bias", "VariableV2", {})});
  }

  std::string norm(const std::string& scope, const std::string& input) {
    const auto mean = add(scope + "mean", "Mean", {input, add(scope + "axis", "Const", {})});
    const auto centred = add(scope + "sub", "Sub", {input, mean});
    const auto scale = add(scope + "rsqrt", "Rsqrt", {add(scope + "square", "Square", {centred})});
    return add(scope + "mul", "Mul", {centred, scale});
  }

  std::string attention(const std::string& scope, const std::string& input, const std::string& mask) {
    Names heads;
    for (int number = 0; number < kHeads; ++number) {
      const auto head = scope + "head_" + std::to_string(number) + '/';
      const auto scores =
          add(head + "scores", "BatchMatMul", {dense(head + "query/", input), dense(head + "key/", input)});
      const auto weights = add(head + "softmax", "Softmax", {add(head + "masked", "AddV2", {scores, mask})});
      heads.push_back(add(head + "context", "BatchMatMul", {weights, dense(head + "value/", input)}));
    }
    return dense(scope + "output/", add(scope + "concat", "ConcatV2", heads));
  }

  runboard::proto::Graph graph_;
};

}  // namespace

int main(int argc, char** argv) {
  namespace wire = runboard::wire;
  const std::span arguments(argv, static_cast<std::size_t>(argc));
  try {
    if (arguments.size() != 3) throw std::invalid_argument("usage: make_graph LOGDIR NODES");
    const auto path = runboard::EventWriter(std::filesystem::path(arguments[1]) / "transformer").path();
    const auto graph = Transformer(std::stoi(arguments[2])).graph().SerializeAsString();
    std::ofstream file(path, std::ios::binary | std::ios::app);
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file << wire::record(wire::double_field(1, runboard::EventWriter::now()) + wire::bytes_field(4, graph))
         << std::flush;
  } catch (const std::exception& error) {
    std::cerr << "make_graph: " << error.what() << '\n';
    return 1;
  }
}

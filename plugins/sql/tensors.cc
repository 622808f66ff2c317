#include "tensors.h"

#include <cmath>
#include <limits>
#include <map>
#include <stdexcept>
#include <string>

#include "runboard/proto/graph.pb.h"
#include "runboard/text.h"
#include "runboard/wire.h"
#include "schema.h"

namespace runboard::sql {
namespace {

std::vector<std::int64_t> parse_shape(std::string_view text) {
  std::vector<std::int64_t> shape;
  for (const auto part : split(text, ',')) {
    const auto size = parse_number<std::int64_t>(trim(part));
    if (!size) throw std::runtime_error("its shape is not a list of numbers");
    shape.push_back(*size);
  }
  return shape;
}

std::vector<std::string> read_strings(Database& database, std::int64_t row) {
  std::vector<std::string> strings;
  if (!has_table(database, "TensorStrings")) return strings;
  for (Rows rows = database.query("SELECT data FROM TensorStrings WHERE tensor_rowid = ? ORDER BY idx", row);
       rows.next();) {
    strings.emplace_back(rows.bytes(0));
  }
  return strings;
}

// The fields of each node's inputs, by node.
std::map<std::int64_t, std::string> read_inputs(Database& database, std::int64_t graph_id) {
  std::map<std::int64_t, std::string> inputs;
  Rows rows = database.query(
      "SELECT i.node_id, n.node_name, i.input_node_idx, i.is_control FROM NodeInputs i "
      "JOIN Nodes n ON n.graph_id = i.graph_id AND n.node_id = i.input_node_id WHERE i.graph_id = ? ORDER BY "
      "i.node_id, i.idx",
      graph_id);
  while (rows.next()) {
    auto name = (rows.integer(3) != 0 ? "^" : "") + std::string(rows.bytes(1));
    if (rows.integer(2) != 0) name += ':' + std::to_string(rows.integer(2));
    inputs[rows.integer(0)] += wire::bytes_field(proto::Node::kInputFieldNumber, name);
  }
  return inputs;
}

}  // namespace

// The two highest bytes of an address are zero, as no text's last two are.
bool holds_addresses(std::string_view shape, std::string_view data) {
  return shape.empty() ? data.size() == 8 && data.ends_with(std::string_view("\0\0", 2)) : !data.empty();
}

Tensor read_tensor(Database& database, std::int64_t tag_id, const Point& point) {
  const auto row = static_cast<std::int64_t>(point.item);
  Rows rows = database.query("SELECT dtype, shape, data FROM Tensors WHERE rowid = ? AND series = ? AND step = ?", row,
                             tag_id, point.step);
  if (!rows.next()) throw std::runtime_error("its row has left the database");
  Tensor tensor{.dtype = static_cast<std::int32_t>(rows.integer(0)),
                .shape = parse_shape(rows.bytes(1)),
                .bytes = {},
                .strings = {}};
  if (tensor.dtype != RUNBOARD_STRING) {
    tensor.bytes = rows.bytes(2);
  } else if (!holds_addresses(rows.bytes(1), rows.bytes(2))) {
    tensor.strings = read_strings(database, row);
    if (tensor.strings.empty() && tensor.shape.empty()) tensor.strings.emplace_back(rows.bytes(2));
  } else {
    throw std::runtime_error(
        "the database lacks its content, as TensorBoard's importer saves no strings; import the logs with runboard");
  }
  return tensor;
}

Tensor read_graph(Database& database, std::int64_t graph_id) {
  Rows graph = database.query("SELECT graph_def FROM Graphs WHERE graph_id = ?", graph_id);
  if (!graph.next()) throw std::runtime_error("the graph has left the database");
  std::string message(graph.bytes(0));
  auto inputs = read_inputs(database, graph_id);
  Rows nodes = database.query(
      "SELECT node_id, node_name, op, device, node_def FROM Nodes WHERE graph_id = ? ORDER BY node_id", graph_id);
  while (nodes.next()) {
    const auto node = wire::bytes_field(proto::Node::kNameFieldNumber, nodes.bytes(1)) +
                      wire::bytes_field(proto::Node::kOpFieldNumber, nodes.bytes(2)) + inputs[nodes.integer(0)] +
                      wire::bytes_field(proto::Node::kDeviceFieldNumber, nodes.bytes(3)) + std::string(nodes.bytes(4));
    message += wire::bytes_field(proto::Graph::kNodeFieldNumber, node);
  }
  return {.dtype = RUNBOARD_STRING, .shape = {1}, .bytes = {}, .strings = {std::move(message)}};
}

void insert_tensor(Database& database, std::int64_t tag_id, const Point& point, const Tensor& tensor) {
  std::string shape;
  for (const auto size : tensor.shape) shape.append(shape.empty() ? "" : ",").append(std::to_string(size));
  const bool is_one_string = tensor.shape.empty() && tensor.strings.size() == 1;
  const auto row = database.run(
      "INSERT INTO Tensors (series, step, computed_time, dtype, shape, data) VALUES (?, ?, ?, ?, ?, ?)", tag_id,
      point.step, point.wall_time, tensor.dtype, shape, Blob{is_one_string ? tensor.strings.front() : tensor.bytes});
  if (is_one_string) return;
  for (std::int64_t index = 0; const std::string& text : tensor.strings) {
    database.run("INSERT OR REPLACE INTO TensorStrings (tensor_rowid, idx, data) VALUES (?, ?, ?)", row, index++,
                 Blob{text});
  }
}

void erase_tensor(Database& database, std::int64_t row) {
  database.run("DELETE FROM TensorStrings WHERE tensor_rowid = ?", row);
  database.run("DELETE FROM Tensors WHERE rowid = ?", row);
}

Tensor scalar_tensor(double value) {
  const bool fits = !std::isfinite(value) ||
                    (std::abs(value) <= std::numeric_limits<float>::max() && static_cast<float>(value) == value);
  return {.dtype = fits ? RUNBOARD_FLOAT32 : RUNBOARD_FLOAT64,
          .shape = {},
          .bytes = fits ? wire::raw(static_cast<float>(value)) : wire::raw(value),
          .strings = {}};
}

}  // namespace runboard::sql

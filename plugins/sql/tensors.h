// Tensors and graphs, to and from their rows. Every function throws std::runtime_error.
#pragma once

#include <cstdint>
#include <string_view>

#include "runboard/data.h"
#include "schema.h"

namespace runboard::sql {

// Whether a row of strings is one of those in which TensorBoard's importer has left their addresses.
[[nodiscard]] bool holds_addresses(std::string_view shape, std::string_view data);

// `point.item` is its row.
[[nodiscard]] Tensor read_tensor(Database& database, std::int64_t tag_id, const Point& point);

// A GraphDef, as the one element of a string tensor. TensorFlow's writer spreads it over three tables.
[[nodiscard]] Tensor read_graph(Database& database, std::int64_t graph_id);

// The tag must have no row at that step.
void insert_tensor(Database& database, std::int64_t tag_id, const Point& point, const Tensor& tensor);
void erase_tensor(Database& database, std::int64_t row);

// As a float32, unless that would round it.
[[nodiscard]] Tensor scalar_tensor(double value);

}  // namespace runboard::sql

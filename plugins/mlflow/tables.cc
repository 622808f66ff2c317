#include "tables.h"

#include <algorithm>
#include <set>

#include "runboard/detail/json_table.h"
#include "runboard/file.h"

namespace runboard::mlflow {
namespace {

constexpr std::size_t kMaxTableBytes = std::size_t{256} << 20U;

auto step_reader(const json::Value& table) {
  const auto columns = json::items(json::member(table, "columns"));
  const auto index = static_cast<std::size_t>(std::ranges::find(columns, "step", json::text) - columns.begin());
  return [index](std::span<const json::Value> row) {
    return index < row.size() ? json::whole(row[index]).value_or(0) : 0;
  };
}

}  // namespace

std::size_t parse_table(const Chunk& chunk, std::string_view tag, Output& output) {
  // Other JSON, such as a tokenizer's, is not parsed.
  const auto start = trim(chunk.bytes.substr(std::min<std::size_t>(1, chunk.bytes.size())));
  if (!start.empty() && !start.starts_with(R"("columns")")) throw NotALog();
  const auto table = json::parse(chunk.bytes);
  if (!table.IsObject()) return 0;
  std::set<std::int64_t> steps;
  const auto step_of = step_reader(table);
  for (const json::Value& row : json::items(json::member(table, "data"))) steps.insert(step_of(json::items(row)));
  const auto series = output.tensors("text", tag);
  for (const auto step : steps) output.add(series, {.step = step, .wall_time = kNoTime, .value = 0, .item = 0});
  return chunk.bytes.size();
}

Tensor load_table(const Path& path, std::int64_t step) {
  const File file(path);
  if (file.stamp().size > kMaxTableBytes) throw std::runtime_error("the table is larger than the limit of 256 MiB");
  const auto table = json::parse(file.read(0, file.stamp().size));
  return detail::split_table(table, [&, step_of = step_reader(table)](auto row) { return step_of(row) == step; });
}

}  // namespace runboard::mlflow

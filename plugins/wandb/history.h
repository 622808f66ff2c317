// The keys and JSON values of a record: a row of the history, system metrics, or settings.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "runboard/detail/json_leaves.h"
#include "runboard/proto/wandb.pb.h"

namespace runboard::wandb {

namespace schema = proto::wandb;

// Calls `visit(key, json)` for each item in the field `number`. Nested keys are joined. Throws wire::Malformed.
void for_each_item(std::string_view message, std::uint32_t number, char separator,
                   const std::function<void(const std::string&, std::string_view)>& visit);

// A google.protobuf.Timestamp. NaN if it is empty.
[[nodiscard]] double seconds_in(std::string_view timestamp);

// One call of wandb.log(), flat: {"a": {"b": 1}} has the key "a/b".
class HistoryRow {
 public:
  using Leaves = std::map<std::string, const json::Value*, std::less<>>;

  explicit HistoryRow(std::string_view history);

  [[nodiscard]] const Leaves& leaves() const { return leaves_; }
  // Null if there is none.
  [[nodiscard]] const json::Value& at(std::string_view key) const;
  // Of a histogram, an image or the like under this key. Otherwise empty.
  [[nodiscard]] std::string_view type_of(std::string_view key) const {
    return json::text(at(std::string(key) + "/_type"));
  }

  // The trainer's step, and its key, if the row has one. Otherwise W&B's own, which counts the calls.
  [[nodiscard]] std::pair<std::int64_t, std::string_view> step() const;
  [[nodiscard]] double wall_time() const;

 private:
  std::deque<rapidjson::Document> documents_;
  std::deque<json::Value> numbers_;
  Leaves leaves_;
  std::int64_t own_step_ = 0;
};

}  // namespace runboard::wandb

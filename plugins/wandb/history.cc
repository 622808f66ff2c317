#include "history.h"

#include "runboard/fields.h"
#include "runboard/reader.h"

namespace runboard::wandb {

void for_each_item(std::string_view message, std::uint32_t number, char separator,
                   const std::function<void(const std::string&, std::string_view)>& visit) {
  wire::for_each_in(message, number, [&](std::string_view item) {
    std::string key;
    std::string_view value;
    wire::for_each_field(item, [&](const wire::Field& field) {
      if (field.number == schema::Item::kJsonFieldNumber) value = field.bytes;
      if (field.number != schema::Item::kKeyFieldNumber && field.number != schema::Item::kNestedKeyFieldNumber) return;
      if (!key.empty()) key += separator;
      key += field.bytes;
    });
    visit(key, value);
  });
}

double seconds_in(std::string_view timestamp) {
  if (timestamp.empty()) return kNoTime;
  const auto part = [&](std::uint32_t number) {
    return static_cast<double>(wire::field_in(timestamp, number).integer());
  };
  return part(schema::Timestamp::kSecondsFieldNumber) + (part(schema::Timestamp::kNanosFieldNumber) / 1e9);
}

HistoryRow::HistoryRow(std::string_view history) {
  for_each_item(history, schema::History::kItemsFieldNumber, '/',
                [this](const std::string& key, std::string_view text) {
                  // Most values are plain numbers, for which a document would cost many times as much.
                  if (const auto number = parse_number<double>(text)) {
                    leaves_[key] = &numbers_.emplace_back(*number);
                    return;
                  }
                  std::string path = key;
                  json::for_each_leaf(
                      documents_.emplace_back(json::parse(text)), path, '/',
                      [this](std::string_view name, const json::Value& value) { leaves_[std::string(name)] = &value; });
                });
  const auto step = wire::field_in(history, schema::History::kStepFieldNumber).bytes;
  own_step_ =
      json::whole(at("_step")).value_or(wire::field_in(step, schema::History::Step::kNumberFieldNumber).integer());
}

const json::Value& HistoryRow::at(std::string_view key) const {
  static const json::Value kNull;
  const auto found = leaves_.find(key);
  return found != leaves_.end() ? *found->second : kNull;
}

std::pair<std::int64_t, std::string_view> HistoryRow::step() const {
  for (const std::string_view key : {"train/global_step", "trainer/global_step", "global_step"}) {
    if (const auto step = json::whole(at(key))) return {*step, key};
  }
  return {own_step_, "_step"};
}

double HistoryRow::wall_time() const {
  const json::Value& time = at("_timestamp");
  return time.IsNumber() ? time.GetDouble() : kNoTime;
}

}  // namespace runboard::wandb

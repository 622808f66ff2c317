#include "pills/alerts.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "bounds.h"
#include "runboard/json_reader.h"

namespace runboard::debugger {
namespace {

struct Category {
  const char* name;
  TensorStats::Item item;
};

constexpr std::array<Category, 3> kCategories{{{"nan", TensorStats::kNan},
                                               {"neg_inf", TensorStats::kNegativeInfinity},
                                               {"pos_inf", TensorStats::kPositiveInfinity}}};

// From [device, tensor, {category: [count, first, last]}].
std::optional<Alert> parse_alert(const json::Value& entry) {
  const auto is_finite = [](const json::Value& item) { return item.IsNumber() && std::isfinite(item.GetDouble()); };
  const auto parts = json::items(entry);
  if (parts.size() != 3 || !parts[0].IsString() || !parts[1].IsString()) return std::nullopt;
  Alert alert{.device = std::string(json::text(parts[0])), .tensor = std::string(json::text(parts[1]))};
  for (std::size_t index = 0; index < kCategories.size(); ++index) {
    const auto tally = json::items(json::member(parts[2], kCategories[index].name));
    if (tally.size() != 3 || !tally[0].IsUint64() || !std::ranges::all_of(tally, is_finite)) return std::nullopt;
    alert.tallies[index] = {tally[0].GetUint64(), tally[1].GetDouble(), tally[2].GetDouble()};
  }
  return std::isfinite(alert.first_micros()) ? std::optional(alert) : std::nullopt;
}

}  // namespace

double Alert::first_micros() const {
  double first = std::numeric_limits<double>::infinity();
  for (const Tally& tally : tallies) {
    if (tally.count != 0) first = std::min(first, tally.first_micros);
  }
  return first;
}

void Alert::write_fields(Json& json) const {
  json.field("device_name", device).field("tensor_name", tensor).field("first_timestamp", first_micros());
  for (std::size_t index = 0; index < kCategories.size(); ++index) {
    json.field(kCategories[index].name + std::string("_event_count"), tallies[index].count);
  }
}

bool Alerts::add(const std::string& device, const std::string& tensor, double micros, const TensorStats& stats) {
  const std::pair key(device, tensor);
  if (!stats.is_bad() || (alerts_.size() == kMaxAlertTensors && !alerts_.contains(key))) return false;
  if (!std::isfinite(micros)) micros = 0;
  Alert& alert = alerts_.try_emplace(key, Alert{.device = device, .tensor = tensor}).first->second;
  for (std::size_t index = 0; index < kCategories.size(); ++index) {
    if (!(stats[kCategories[index].item] > 0)) continue;
    Alert::Tally& tally = alert.tallies[index];
    tally.first_micros = tally.count == 0 ? micros : std::min(tally.first_micros, micros);
    tally.last_micros = std::max(tally.last_micros, micros);
    ++tally.count;
  }
  return true;
}

std::vector<Alert> Alerts::report() const {
  std::vector<Alert> report;
  report.reserve(alerts_.size());
  for (const auto& [key, alert] : alerts_) report.push_back(alert);
  std::ranges::stable_sort(report, {}, &Alert::first_micros);
  return report;
}

std::string Alerts::backup() const {
  Json json;
  const auto write_tallies = [&](const Alert& alert) {
    for (std::size_t index = 0; index < kCategories.size(); ++index) {
      const Alert::Tally& tally = alert.tallies[index];
      json.key(kCategories[index].name).array([&] {
        json.value(tally.count).value(tally.first_micros).value(tally.last_micros);
      });
    }
  };
  json.array([&] {
    for (const Alert& alert : report()) {
      json.array([&] { json.value(alert.device).value(alert.tensor).object([&] { write_tallies(alert); }); });
    }
  });
  return json.take();
}

bool Alerts::restore(std::string_view backup) {
  const auto document = json::parse(backup);
  for (const auto& entry : json::items(document)) {
    const auto alert = parse_alert(entry);
    if (alert && alerts_.size() < kMaxAlertTensors) alerts_.emplace(std::pair(alert->device, alert->tensor), *alert);
  }
  return document.IsArray() && document.Size() == alerts_.size();
}

}  // namespace runboard::debugger

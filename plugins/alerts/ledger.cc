#include "ledger.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "runboard/detail/format.h"
#include "runboard/json_reader.h"

namespace runboard::alerts {
namespace {

constexpr int kFormatVersion = 1;

// As JSON would give it back.
std::string subject_of(const Event& event) { return as_utf8(event.launch + '\n' + event.topic); }

std::string place_of(const Event& event) {
  if (event.kind == kCondition) return "";
  const auto step = event.step ? std::to_string(*event.step) : "";
  return event.kind == kEnded ? step : step + ' ' + as_utf8(event.tag.value_or(""));
}

bool is_alert(const Event& event, std::string_view condition) {
  if (condition.empty()) return event.is_serious() || (event.source == "alerts" && event.kind == kEnded);
  return event.source == "alerts" && event.kind == kCondition && event.topic == condition;
}

bool is_end(const Event& event) { return event.kind == kEnded || event.kind == "stall"; }

}  // namespace

Ledger Ledger::parse(std::string_view text) {
  const auto document = json::parse(text);
  const auto& version = json::member(document, "version");
  const auto& told = json::member(document, "told");
  if (version.IsInt() && version.GetInt() > kFormatVersion) throw std::runtime_error("a newer runboard has written it");
  if (!version.IsInt() || version.GetInt() != kFormatVersion || !told.IsObject())
    throw std::runtime_error("it is not a record of alerts");
  Ledger ledger;
  ledger.has_begun_ = true;
  for (const auto& each : json::items(json::member(document, "unsent"))) {
    if (json::parse(json::text(each)).IsObject()) ledger.unsent.emplace_back(json::text(each));
  }
  if (const auto& dropped = json::member(document, "dropped"); dropped.IsUint64()) ledger.dropped = dropped.GetUint64();
  for (const auto& subject : told.GetObject()) {
    if (!subject.value.IsObject()) throw std::runtime_error("it is not a record of alerts");
    Records& records = ledger.told_[std::string(json::text(subject.name))];
    for (const auto& record : subject.value.GetObject())
      records.emplace(json::text(record.name), record.value.IsNumber() ? record.value.GetDouble() : -HUGE_VAL);
  }
  return ledger;
}

std::string Ledger::text() const {
  Json json;
  const auto write_records = [&](const Records& records) {
    for (const auto& [place, horizon] : records) json.field(place, horizon);
  };
  json.object([&] {
    json.field("version", kFormatVersion);
    json.field("unsent", unsent).field("dropped", dropped).key("told").object([&] {
      for (const auto& each : told_) json.key(each.first).object([&] { write_records(each.second); });
    });
  });
  return json.take() + '\n';
}

std::vector<const Event*> Ledger::take_news(const Survey& survey, std::string_view condition, double start_time) {
  // Old logs that are read later must not pass for news.
  if (!has_begun_ && (!survey.is_whole || (survey.is_incomplete && survey.job_count == 0))) return {};
  std::map<std::string, std::set<std::string>> present;
  const auto were_over = std::exchange(over_, {});
  for (const Event& event : survey.events) {
    if (!is_alert(event, condition)) continue;
    present[subject_of(event)].insert(place_of(event));
    if (is_end(event)) over_.insert(event.launch);
  }

  std::vector<const Event*> news;
  for (const Event& event : survey.events) {
    if (!is_alert(event, condition)) continue;
    const auto subject = subject_of(event);
    Records& records = told_[subject];
    if (records.contains(place_of(event))) continue;
    // With more points, a finding may move to another tag or an earlier step, and is still the same.
    const bool has_only_moved = std::ranges::any_of(records, [&](const auto& record) {
      return !present[subject].contains(record.first) && event.onset <= record.second && event.horizon >= record.second;
    });
    // Logs that are being copied, or whose clock is behind, grow without ever looking live. They end only once.
    const bool is_same_end = is_end(event) && !records.empty() && were_over.contains(event.launch);
    if (is_same_end) records.clear();
    records.emplace(place_of(event), event.horizon);
    has_changed_ = true;
    const bool is_fresh = event.wall_time >= start_time && event.wall_time <= detail::seconds_since_1970();
    if (!has_only_moved && !is_same_end && (has_begun_ || is_fresh)) news.push_back(&event);
  }

  has_changed_ = has_changed_ || !has_begun_;
  has_begun_ = true;
  return news;
}

}  // namespace runboard::alerts

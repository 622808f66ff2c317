#include "logged.h"

#include "credentials.h"
#include "runboard/fields.h"
#include "runboard/scalar_routes.h"

namespace runboard::hparams {
namespace {

using wire::Field;
using wire::field_in;
using wire::for_each_field;
using wire::for_each_in;

constexpr std::uint32_t kExperiment = 2, kSessionStart = 3, kSessionEnd = 4;

// A google.protobuf.Value. No writer logs lists or structures.
std::optional<Value> parse_value(std::string_view message) {
  constexpr std::uint32_t kNull = 1, kNumber = 2, kString = 3, kBool = 4;
  std::optional<Value> value;
  for_each_field(message, [&](const Field& field) {
    if (field.number == kNull) value = std::string("None");
    if (field.number == kNumber) value = std::isnan(field.real()) ? Value(std::string("NaN")) : Value(field.real());
    if (field.number == kString) value = std::string(field.bytes);
    if (field.number == kBool) value = field.bits != 0;
  });
  return value;
}

void parse_start(std::string_view message, Session& session) {
  constexpr std::uint32_t kHparam = 1, kModelUri = 2, kMonitorUrl = 3, kGroup = 4, kTime = 5, kKey = 1, kValue = 2;
  for_each_field(message, [&](const Field& field) {
    if (field.number == kModelUri) session.model_uri = field.bytes;
    if (field.number == kMonitorUrl) session.monitor_url = field.bytes;
    if (field.number == kGroup) session.group = field.bytes;
    if (field.number == kTime) session.start_time = field.real();
    if (field.number != kHparam) return;
    if (auto value = parse_value(field_in(field.bytes, kValue).bytes)) {
      const auto name = field_in(field.bytes, kKey).bytes;
      session.hparams[std::string(name)] = masked(name, *std::move(value));
    }
  });
}

void parse_end(std::string_view message, Session& session) {
  constexpr std::uint32_t kStatus = 1, kTime = 2;
  const auto status = field_in(message, kStatus).bits;
  session.status = kStatusNames.at(status < kStatusNames.size() ? status : 0);
  session.end_time = field_in(message, kTime).real();
  session.has_ended = true;
}

HparamInfo parse_hparam(std::string_view message) {
  constexpr std::uint32_t kOwnName = 1, kDisplayName = 2, kDescription = 3, kType = 4, kChoices = 5, kInterval = 6;
  HparamInfo info;
  for_each_field(message, [&](const Field& field) {
    if (field.number == kOwnName) info.name = field.bytes;
    if (field.number == kDisplayName) info.display_name = field.bytes;
    if (field.number == kDescription) info.description = field.bytes;
    if (field.number == kType && field.bits <= 3) info.type = static_cast<Type>(field.bits);
    if (field.number == kInterval) info.interval = {field_in(field.bytes, 1).real(), field_in(field.bytes, 2).real()};
    if (field.number != kChoices) return;
    for_each_in(field.bytes, 1, [&choices = info.choices.emplace()](std::string_view choice) {
      if (auto value = parse_value(choice)) choices.push_back(*std::move(value));
    });
  });
  if (info.choices) {
    for (Value& choice : *info.choices) choice = masked(info.name, std::move(choice));
  }
  return info;
}

MetricInfo parse_metric(std::string_view message) {
  constexpr std::uint32_t kOwnName = 1, kDisplayName = 3, kDescription = 4, kDataset = 5, kGroup = 1, kTag = 2;
  const auto name = field_in(message, kOwnName).bytes;
  return {.name = {std::string(field_in(name, kGroup).bytes), std::string(field_in(name, kTag).bytes)},
          .display_name = std::string(field_in(message, kDisplayName).bytes),
          .description = std::string(field_in(message, kDescription).bytes),
          .dataset = field_in(message, kDataset).bits};
}

void parse_experiment(std::string_view message, Experiment& experiment) {
  constexpr std::uint32_t kDescription = 1, kUser = 2, kCreated = 3, kHparam = 4, kMetric = 5, kOwnName = 6;
  for_each_field(message, [&](const Field& field) {
    if (field.number == kOwnName) experiment.name = field.bytes;
    if (field.number == kDescription) experiment.description = field.bytes;
    if (field.number == kUser) experiment.user = field.bytes;
    if (field.number == kCreated) experiment.created = field.real();
    if (field.number == kHparam) experiment.hparams.push_back(parse_hparam(field.bytes));
    if (field.number == kMetric) experiment.metrics.push_back(parse_metric(field.bytes));
  });
}

// Calls `visit(name, message)` for each logged message of one kind, the latest of each attempt or run last.
void for_each_logged(const std::vector<Series>& all, std::uint32_t kind, const auto& visit) {
  for (const Series& series : all) {
    for (const auto content : series.plugin_contents()) {
      try {
        for_each_in(content, kind, [&](std::string_view message) { visit(series.run(), message); });
      } catch (const wire::Malformed&) {
        continue;
      }
    }
  }
}

Sessions sessions_in(const std::vector<Series>& all) {
  Sessions sessions;
  for_each_logged(all, kSessionStart, [&](auto name, auto message) { parse_start(message, sessions[name]); });
  for_each_logged(all, kSessionEnd, [&](auto name, auto message) {
    if (sessions.contains(name)) parse_end(message, sessions[name]);
  });
  return sessions;
}

}  // namespace

std::optional<Session> session_of_attempt(const Snapshot& snapshot, std::string_view attempt) {
  auto found = sessions_in(snapshot.series({.plugin = kName, .run = attempt, .each_attempt = true}));
  return found.empty() ? std::nullopt : std::optional(std::move(found.begin()->second));
}

Sessions logged_sessions(const Snapshot& snapshot) {
  auto all = snapshot.series({.plugin = kName});
  std::erase_if(all, [&](const Series& series) {
    return snapshot.series({.plugin = kName, .run = series.run(), .tag = series.tag(), .each_attempt = true}).empty();
  });
  return sessions_in(all);
}

std::vector<Experiment> logged_experiments(const Snapshot& snapshot) {
  std::vector<Experiment> experiments;
  for_each_logged(snapshot.series({.plugin = kName, .each_attempt = true}), kExperiment,
                  [&](auto /*name*/, auto message) { parse_experiment(message, experiments.emplace_back()); });
  return experiments;
}

std::optional<Series> scalars_of(const Snapshot& snapshot, std::string_view attempt, std::string_view tag) {
  const auto found = snapshot.series({.plugin = kScalarType, .run = attempt, .tag = tag, .each_attempt = true});
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::string run_below(std::string_view run, std::string_view folder) {
  if (folder.empty() || folder == ".") return std::string(run);
  return run == "." ? std::string(folder) : std::string(run) + '/' + std::string(folder);
}

}  // namespace runboard::hparams

#include "settings/logged.h"

#include "runboard/detail/parsed_message.h"
#include "runboard/proto/hparams.pb.h"
#include "runboard/scalar_routes.h"
#include "settings/credentials.h"

namespace runboard::hparams {
namespace {

using Content = proto::HparamsContent;

// Whatever is garbled counts as far as it can be read.
Content content_in(std::string_view bytes) {
  Content content;
  std::ignore = detail::parse_into(content, bytes);
  return content;
}

std::optional<Value> value_of(const Content::Value& logged) {
  if (logged.has_none()) return std::string("None");
  if (logged.has_number()) return std::isnan(logged.number()) ? Value(std::string("NaN")) : Value(logged.number());
  if (logged.has_text()) return logged.text();
  if (logged.has_truth()) return logged.truth();
  return std::nullopt;
}

// Returns whether it was, or held, a credential.
bool mask_value(std::string_view name, Content::Value& logged) {
  const auto value = value_of(logged);
  if (!value) return false;
  const Value shown = masked(name, *value);
  if (shown == *value) return false;
  logged.set_text(text_of(shown));
  return true;
}

void add_start(const Content::SessionStart& start, Session& session) {
  if (!start.model_uri().empty()) session.model_uri = start.model_uri();
  if (!start.monitor_url().empty()) session.monitor_url = start.monitor_url();
  if (!start.group().empty()) session.group = start.group();
  if (start.time() != 0) session.start_time = start.time();
  for (const auto& hparam : start.hparams()) {
    if (auto value = value_of(hparam.value()))
      session.hparams[hparam.name()] = masked(hparam.name(), *std::move(value));
  }
}

void add_end(const Content::SessionEnd& end, Session& session) {
  session.status = kStatusNames.at(end.status() < kStatusNames.size() ? end.status() : 0);
  session.end_time = end.time();
  session.has_ended = true;
}

HparamInfo info_of(const Content::HparamInfo& logged) {
  HparamInfo info;
  info.name = logged.name();
  info.display_name = logged.display_name();
  info.description = logged.description();
  if (logged.type() <= static_cast<std::uint32_t>(Type::kNumber)) info.type = static_cast<Type>(logged.type());
  if (logged.has_interval()) info.interval = {logged.interval().low(), logged.interval().high()};
  if (!logged.has_choices()) return info;
  auto& choices = info.choices.emplace();
  for (const auto& choice : logged.choices().values()) {
    if (auto value = value_of(choice)) choices.push_back(masked(info.name, *std::move(value)));
  }
  return info;
}

Experiment experiment_of(const Content::Experiment& logged) {
  Experiment experiment;
  experiment.name = logged.name();
  experiment.description = logged.description();
  experiment.user = logged.user();
  experiment.created = logged.created();
  for (const auto& hparam : logged.hparams()) experiment.hparams.push_back(info_of(hparam));
  for (const auto& metric : logged.metrics()) {
    experiment.metrics.push_back({.name = {metric.name().group(), metric.name().tag()},
                                  .display_name = metric.display_name(),
                                  .description = metric.description(),
                                  .dataset = metric.dataset()});
  }
  return experiment;
}

// Calls `visit(name, const Content&)` for each that was logged, the latest of each attempt or run last.
void for_each_logged(const std::vector<Series>& all, const auto& visit) {
  for (const Series& series : all) {
    for (const auto bytes : series.plugin_contents()) visit(series.run(), content_in(bytes));
  }
}

Sessions sessions_in(const std::vector<Series>& all) {
  Sessions sessions;
  std::map<std::string_view, Content::SessionEnd> ends;
  for_each_logged(all, [&](std::string_view name, const Content& content) {
    if (content.has_session_start()) add_start(content.session_start(), sessions[name]);
    if (content.has_session_end()) ends[name] = content.session_end();
  });
  for (const auto& [name, end] : ends) {
    if (sessions.contains(name)) add_end(end, sessions[name]);
  }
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
  for_each_logged(snapshot.series({.plugin = kName, .each_attempt = true}), [&](auto /*name*/, const Content& content) {
    if (content.has_experiment()) experiments.push_back(experiment_of(content.experiment()));
  });
  return experiments;
}

std::optional<std::string> masked_metadata(std::string_view bytes) {
  Content content;
  bool has_changed = !detail::parse_into(content, bytes);  // What cannot be read may hide a credential.
  if (content.has_session_start()) {
    for (auto& hparam : *content.mutable_session_start()->mutable_hparams())
      has_changed |= mask_value(hparam.name(), *hparam.mutable_value());
  }
  if (content.has_experiment()) {
    for (auto& info : *content.mutable_experiment()->mutable_hparams()) {
      if (!info.has_choices()) continue;
      for (auto& choice : *info.mutable_choices()->mutable_values()) has_changed |= mask_value(info.name(), choice);
    }
  }
  return has_changed ? std::optional(content.SerializeAsString()) : std::nullopt;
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

#include "table/run_table.h"

#include <re2/re2.h>

#include <algorithm>
#include <ranges>

#include "runboard/detail/nearest_name.h"
#include "runboard/detail/tag_meaning.h"
#include "runboard/run_parent.h"
#include "runboard/scalar_routes.h"

namespace runboard::hparams {
namespace {

constexpr std::size_t kUsualTags = 3, kMostUsualTags = 12;
constexpr int kMeritOfResult = 8;

using detail::has_match;

// A validation loss has the most, and a timing none.
int merit_of(std::string_view tag) {
  static const RE2 kOfTheTask("(?i)val([^u]|$)|rollout|episodic_return");
  static const RE2 kWholeLoss("(?i)(^|/)((total|train|val)_)?loss(_epoch)?$");
  const detail::TagMeaning meaning(tag);
  int merit = meaning.is_result() ? kMeritOfResult : 0;
  if (meaning.is_aside) merit -= kMeritOfResult;
  if (has_match(tag, kOfTheTask)) {
    merit += 5;
  } else if (meaning.is_held_out) {
    merit += 4;
  }
  if (meaning.role == detail::TagMeaning::Role::kLoss) merit += has_match(tag, kWholeLoss) ? 3 : 2;
  return merit;
}

std::vector<Attempt> attempts_of_job(const Snapshot& snapshot, std::string_view name) {
  return snapshot.parts(name).empty() ? std::vector<Attempt>() : snapshot.attempts(name);
}

// A session's row has the results of the jobs below it, and they have its hyperparameters.
std::vector<Attempt> changed_with_those_above(const Snapshot& snapshot, std::uint64_t since) {
  if (!snapshot.series({.plugin = kName, .changed_since = since, .each_attempt = true}).empty())
    return snapshot.attempts();
  std::set<std::string_view> names;
  for (const Attempt& attempt : snapshot.attempts_changed_since(since)) {
    for (std::optional name = attempt.run.name; name; name = parent_of(*name)) names.insert(*name);
  }
  std::vector<Attempt> attempts;
  for (const auto name : names) std::ranges::copy(attempts_of_job(snapshot, name), std::back_inserter(attempts));
  return attempts;
}

}  // namespace

bool is_named_like_a_place(std::string_view name) {
  static const RE2 kPlace(
      "(?i)(^|[._/])((out|output|log|logging|save|work|run|checkpoint|ckpt|root)_?(dir|path)|(run|exp)_(name|id))$");
  return has_match(name, kPlace);
}

std::optional<Metric::Kind> Metric::kind_named(std::string_view name) {
  if (name == "last") return Kind::kLast;
  if (name == "min") return Kind::kMin;
  return name == "max" ? std::optional(Kind::kMax) : std::nullopt;
}

Metric Metric::parse(std::string_view text) {
  const auto colon = text.find(':');
  const auto kind = colon == std::string_view::npos ? std::nullopt : kind_named(text.substr(0, colon));
  if (!kind) throw BadRequest("a metric is last:TAG, min:TAG or max:TAG, not " + in_quotes(text));
  return {.kind = *kind, .tag = std::string(text.substr(colon + 1))};
}

RunTable::RunTable(const Snapshot& snapshot, std::uint64_t changed_since, const FindSettings& find_settings,
                   FindStandings find_standings)
    : snapshot_(&snapshot),
      attempts_(changed_since == 0 ? snapshot.attempts() : changed_with_those_above(snapshot, changed_since)),
      has_all_(changed_since == 0),
      find_standings_(std::move(find_standings)) {
  for (const Attempt& attempt : attempts_) rows_.push_back(row_of(attempt, find_settings(attempt)));
  mark_trials();
}

const std::map<std::string_view, std::set<Value>>& RunTable::hparams() const {
  if (hparams_) return *hparams_;
  auto& all = hparams_.emplace();
  for (const Row& row : rows_) {
    for (const auto& [name, value] : *row.hparams) all[name].insert(value);
  }
  return all;
}

bool RunTable::has_hparam(std::string_view name) const {
  return std::ranges::any_of(rows_, [name](const Row& row) { return row.hparams->contains(name); });
}

std::span<const Attempt> RunTable::attempts_of(std::string_view run) const {
  const auto own = std::ranges::equal_range(attempts_, run, {}, [](const Attempt& each) { return each.run.name; });
  if (has_all_ || !own.empty()) return own;
  const auto [other, is_new] = other_jobs_.try_emplace(std::string(run));
  if (is_new) other->second = attempts_of_job(*snapshot_, run);
  return other->second;
}

const Attempt* RunTable::beside(const Attempt& attempt, std::string_view run) const {
  const auto others = attempts_of(run);
  if (others.empty()) return nullptr;
  if (others.size() == attempt.count) return &others[attempt.number - 1];
  const double middle = (attempt.start_time / 2) + (attempt.last_time / 2);
  const Attempt* found = &others.front();
  for (const Attempt& other : others) {
    if (other.start_time <= middle) found = &other;
  }
  return found;
}

const Session* RunTable::own_session(const Attempt& attempt) const {
  const auto [known, is_new] = sessions_.try_emplace(attempt.id);
  std::optional<Session>& session = known->second;
  if (is_new) session = session_of_attempt(*snapshot_, attempt.name);
  return session ? &*session : nullptr;
}

Row RunTable::row_of(const Attempt& attempt, SettingsRef settings) const {
  Row row{.attempt = &attempt, .hparams = std::move(settings), .session = own_session(attempt)};
  const auto has_session = [&](std::string_view run) {
    const Attempt* above = beside(attempt, run);
    // The top folder holds other experiments too, so a session from one of its sub-runs is not handed down.
    return above != nullptr && own_session(*above) != nullptr && (run != "." || snapshot_->parts(run).size() == 1);
  };
  if (const auto above = row.session == nullptr ? session_of(attempt.run.name, has_session) : std::nullopt) {
    row.session = own_session(*beside(attempt, above->first));
    row.part = above->second;
  }
  if (row.session == nullptr) return row;

  // Lightning logs "a/b" where its file has "a.b", and 1 where that has true.
  auto all = std::make_shared<Values>(*row.hparams);
  for (const auto& [name, value] : row.session->hparams) {
    if (!all->contains(name)) all->erase(replace_all(name, "/", "."));
    const auto known = value_in(*all, name);
    const bool is_same_truth =
        known && std::holds_alternative<bool>(*known) && value == Value(std::get<bool>(*known) ? 1.0 : 0.0);
    if (!is_same_truth) all->insert_or_assign(name, value);
  }
  row.hparams = std::move(all);
  return row;
}

void RunTable::mark_trials() {
  // Only the latest attempt has the files, and each launch has folders of its own.
  const auto hparams_that_count = [](const Row& row) {
    Values values = row.session != nullptr ? row.session->hparams : *row.hparams;
    std::erase_if(values,
                  [&](const auto& each) { return row.session == nullptr && is_named_like_a_place(each.first); });
    return values;
  };
  std::set<std::pair<std::uint64_t, Values>> later;
  for (Row& row : std::views::reverse(rows_)) {
    if (row.attempt->count == 1) continue;
    const bool is_new = !row.hparams->empty() && later.emplace(row.attempt->run.id, hparams_that_count(row)).second;
    row.is_trial = row.attempt->is_latest() || is_new;
  }
}

std::set<std::string> RunTable::tags() const {
  std::map<std::uint64_t, std::string_view> parts;
  for (const Row& row : rows_) {
    if (!row.part.empty()) parts[row.attempt->id] = row.part;
  }
  std::set<std::pair<std::string_view, std::string_view>> distinct;
  for (const Series& series : snapshot_->series({.plugin = kScalarType, .each_attempt = true})) {
    distinct.emplace("", series.tag());
    if (const auto part = parts.find(series.run_id()); part != parts.end())
      distinct.emplace(part->second, series.tag());
  }
  std::set<std::string> names;
  for (const auto& [part, tag] : distinct) names.insert(part.empty() ? std::string(tag) : run_below(part, tag));
  return names;
}

std::vector<std::string_view> RunTable::all_but_seed() const {
  static const RE2 kSeed("(?i)seed|random_?state");
  std::vector<std::string_view> others;
  std::vector<std::string_view> differing;
  for (const auto& [name, values] : hparams()) {
    const auto holders = std::ranges::count_if(rows_, [&key = name](const Row& row) {
      return row.is_trial && row.part.empty() && row.hparams->contains(key);
    });
    const bool is_each_ones_own = std::holds_alternative<std::string>(*values.begin()) && std::ssize(values) >= holders;
    if (has_match(name, kSeed) || is_named_like_a_place(name) || (is_each_ones_own && holders > 2)) continue;
    if (values.size() > 1) {
      differing.push_back(name);
    } else {
      others.push_back(name);
    }
  }
  if (differing.empty() && !others.empty()) differing.push_back(others.front());
  return differing;
}

std::set<std::string> RunTable::declared_tags() const {
  std::set<std::string> declared;
  for (const Experiment& experiment : logged_experiments(*snapshot_)) {
    for (const auto& metric : experiment.metrics)
      declared.insert(run_below(run_below(".", metric.name.group), metric.name.tag));
  }
  return declared;
}

std::vector<std::string> RunTable::usual_tags() const {
  // Lightning logs -1 there unless the user logs a result.
  const auto is_real = [&](const Row& row) {
    return measure(row, {Metric::Kind::kMax, "hp_metric"}).value_or(-1) != -1;
  };
  const bool has_placeholder = std::ranges::none_of(rows_, is_real);
  const auto is_placeholder = [&](std::string_view tag) { return has_placeholder && tag.ends_with("hp_metric"); };

  std::vector<std::string> chosen;
  for (const auto& tag : declared_tags()) {
    if (chosen.size() < kMostUsualTags && !is_placeholder(tag) && has_tag(tag)) chosen.push_back(tag);
  }
  std::map<std::string_view, int> holders;
  for (const Series& series : snapshot_->series({.plugin = kScalarType, .each_attempt = true})) ++holders[series.tag()];
  std::vector<std::tuple<int, int, std::string_view>> ranked;
  for (const auto& [tag, count] : holders) {
    if (!is_placeholder(tag)) ranked.emplace_back(-merit_of(tag), -count, tag);
  }
  std::ranges::sort(ranked);
  std::erase_if(ranked, [&, best = ranked.empty() ? "" : std::get<2>(ranked.front())](const auto& each) {
    return std::get<0>(each) > -kMeritOfResult && std::get<2>(each) != best;
  });
  for (const auto& each : ranked | std::views::take(chosen.empty() ? kUsualTags : 0))
    chosen.emplace_back(std::get<2>(each));

  // Jobs of another framework have other tags, and each should show one.
  for (const Row& row : rows_) {
    const auto has = [&](std::string_view tag) { return series_of(row, tag).has_value(); };
    if (chosen.size() == kMostUsualTags || std::ranges::any_of(chosen, has)) continue;
    const auto own = std::ranges::find_if(ranked, [&](const auto& each) { return has(std::get<2>(each)); });
    if (own != ranked.end()) chosen.emplace_back(std::get<2>(*own));
  }
  return chosen;
}

BadRequest RunTable::unknown_name(std::string_view name) const {
  const auto all_tags = tags();
  std::vector<std::string> names{"run", "status", "step"};
  for (const auto& [hparam, values] : hparams()) names.emplace_back(hparam);
  names.insert(names.end(), all_tags.begin(), all_tags.end());
  const auto nearest = nearest_name(name, names);
  return BadRequest("no run has a hyperparameter or a scalar named " + in_quotes(name) +
                    (nearest ? "; did you mean " + in_quotes(*nearest) + '?' : ""));
}

bool RunTable::has_tag(std::string_view tag) const {
  return std::ranges::any_of(rows_, [&](const Row& row) { return series_of(row, tag).has_value(); });
}

std::optional<Value> RunTable::hparam(const Row& row, std::string_view name) { return value_in(*row.hparams, name); }

std::optional<Series> RunTable::series_of(const Row& row, std::string_view tag) const {
  auto found = scalars_of(*snapshot_, row.attempt->name, tag);
  // Keras' job has the tags of its folder "train" as its own.
  constexpr std::string_view kTrain = "train/";
  if (!found && tag.starts_with(kTrain) && !snapshot_->attempts(run_below(row.attempt->run.name, "train")).empty()) {
    found = scalars_of(*snapshot_, row.attempt->name, tag.substr(kTrain.size()));
  }
  if (row.session == nullptr || !row.part.empty()) return found;
  const auto run = row.attempt->run.name;
  for (auto slash = tag.find('/'); !found && slash != std::string_view::npos; slash = tag.find('/', slash + 1)) {
    for (const Attempt& part : attempts_of(run_below(run, tag.substr(0, slash)))) {
      if (beside(part, run) == row.attempt) found = scalars_of(*snapshot_, part.name, tag.substr(slash + 1));
    }
  }
  return found;
}

std::optional<double> RunTable::measure(const Row& row, const Metric& metric) const {
  const auto series = series_of(row, metric.tag);
  if (!series || series->size() == 0) return std::nullopt;
  if (metric.kind == Metric::Kind::kLast) return series->at(series->size() - 1).value;
  // One bin for all steps: the store has its extremes ready.
  double extreme = std::numeric_limits<double>::quiet_NaN();
  series->for_each({.bucket_steps = std::uint64_t{1} << 63U}, [&](const Point& point) {
    if (!std::isfinite(point.value)) return;
    extreme = metric.kind == Metric::Kind::kMin ? std::fmin(extreme, point.value) : std::fmax(extreme, point.value);
  });
  return extreme;
}

const JobStanding& RunTable::standing(const Row& row) const {
  if (!standings_) standings_ = find_standings_(attempts_);
  return standings_->at(row.attempt->id);
}

std::optional<std::int64_t> RunTable::step(const Row& row) const {
  return standing(row).has_step != 0 ? std::optional(standing(row).step) : std::nullopt;
}

std::string_view RunTable::label(const Row& row) const {
  const auto attributes = snapshot_->attributes(row.attempt->name);
  const auto found = attributes.find(RUNBOARD_LABEL);
  return found != attributes.end() ? found->second : row.attempt->name;
}

}  // namespace runboard::hparams

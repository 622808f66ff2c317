#include "settings/job_settings.h"

#include <algorithm>
#include <array>
#include <set>

#include "runboard/detail/decoded_text.h"
#include "runboard/file.h"
#include "settings/settings_text.h"

namespace runboard::hparams {
namespace {

constexpr std::chrono::seconds kLookAgainAfter{2};
constexpr std::chrono::milliseconds kAgePerJob{5};
constexpr int kMostLevelsBelowHydra = 3;  // As in OUTPUT/logs/lightning_logs/version_0.

// In both lists, a later one wins over an earlier one.
constexpr std::array kSettingsFiles{"config.json", "config.yaml", "args.json",
                                    "args.yaml",   "params.json", "hparams.yaml"};
constexpr std::array kSettingsTexts{"model_config/text_summary", "args/text_summary", "hyperparameters/text_summary"};

std::vector<Series> settings_texts_of(const Snapshot& snapshot, const Attempt& attempt) {
  std::vector<Series> texts;
  for (const char* tag : kSettingsTexts) {
    const auto found = snapshot.series({.plugin = "text", .run = attempt.name, .tag = tag, .each_attempt = true});
    if (!found.empty() && found.front().size() > 0) texts.push_back(found.front());
  }
  return texts;
}

// A text of another form under such a tag has no settings. Throws OutOfReach.
void read_text(const Series& series, Values& values) {
  try {
    const Tensor tensor = series.load(series.at(series.size() - 1));
    if (tensor.strings.size() != 1 || tensor.strings.front().size() > kMaxSettingsBytes) return;
    const auto text = trim(tensor.strings.front());
    if (text.starts_with('{')) return read_json_settings(text, "", values);
    read_table_settings(text, values);
  } catch (const OutOfReach&) {
    throw;
  } catch (const std::runtime_error&) {
    return;
  }
}

void read_attributes(const Attributes& attributes, Values& values) {
  constexpr std::string_view kPrefix = RUNBOARD_HPARAM_PREFIX;
  for (const auto& [key, value] : attributes) {
    if (!key.starts_with(kPrefix)) continue;
    try {
      read_json_settings(value, key.substr(kPrefix.size()), values);
    } catch (const BadSettings&) {
      put_setting(values, key.substr(kPrefix.size()), std::string(value));
    }
  }
}

}  // namespace

bool is_settings_text(std::string_view plugin, std::string_view tag) {
  return plugin == "text" && std::ranges::count(kSettingsTexts, tag) != 0;
}

SettingsRef JobSettings::of(const Snapshot& snapshot, const Attempt& attempt) {
  const std::scoped_lock lock(mutex_);
  // Looking takes some ten calls for each job, which among thousands would be most of a table's cost.
  const auto max_age = std::max<Clock::duration>(kLookAgainAfter, std::ssize(known_) * kAgePerJob);
  return refreshed(snapshot, attempt, max_age).values;
}

bool JobSettings::has_any(const Snapshot& snapshot, std::uint64_t changed_since) {
  const auto attempts = snapshot.attempts_changed_since(changed_since);
  const std::scoped_lock lock(mutex_);
  if (changed_since == 0 && known_.size() > 2 * attempts.size()) known_.clear();
  return std::ranges::any_of(attempts, [&](const Attempt& attempt) {
    return !refreshed(snapshot, attempt, Clock::duration::max()).values->empty();
  });
}

const JobSettings::Known& JobSettings::refreshed(const Snapshot& snapshot, const Attempt& attempt,
                                                 Clock::duration max_age) {
  Known& known = known_[attempt.id];
  const auto now = Clock::now();
  if (known.values && known.version == attempt.version && now - known.checked < max_age) return known;

  const auto attributes = snapshot.attributes(attempt.name);
  const auto texts = settings_texts_of(snapshot, attempt);
  Sources sources{.files = files_of(snapshot, attempt), .text_versions = {}};
  for (const Series& text : texts) sources.text_versions.push_back(text.version());
  for (const auto& [key, value] : attributes) sources.attributes_hash += stable_hash(key) * (stable_hash(value) | 1U);
  known.version = attempt.version;
  known.checked = now;
  if (known.values && known.sources == sources) return known;

  auto values = std::make_shared<Values>();
  for (const auto& [path, stamp] : sources.files) read_file(path, stamp, *values);
  read_attributes(attributes, *values);
  try {
    for (const Series& text : texts) read_text(text, *values);
  } catch (const OutOfReach&) {
    sources.text_versions.clear();  // So that they are read again.
  }
  known.sources = std::move(sources);
  known.values = std::move(values);
  return known;
}

// A script that is run again writes over its files, so they are the latest attempt's.
std::vector<std::pair<Path, FileStamp>> JobSettings::files_of(const Snapshot& snapshot, const Attempt& attempt) const {
  std::vector<std::pair<Path, FileStamp>> files;
  if (!attempt.is_latest() || attempt.run.directory.empty()) return files;
  const auto take = [&](const Path& path) {
    const auto stamp = path.stamp();
    if (stamp) files.emplace_back(path, *stamp);
    return stamp.has_value();
  };
  const auto roots = host_.log_directories();
  Path above = host_.path(attempt.run.directory);
  for (int level = 0; level <= kMostLevelsBelowHydra; ++level) {
    const bool is_found = take(above / ".hydra/config.yaml");
    const auto is_root = [&](const LogDirectory& root) { return (root.path / "x") == (above / "x"); };
    if (is_found || std::ranges::any_of(roots, is_root)) break;
    above = above.parent();
  }
  std::set<std::string_view> folders{attempt.run.directory};
  for (const Run& part : snapshot.parts(attempt.name)) folders.insert(part.directory);
  for (const auto folder : folders) {
    if (folder.empty()) continue;
    for (const char* name : kSettingsFiles) take(host_.path(folder) / name);
  }
  return files;
}

void JobSettings::read_file(const Path& path, const FileStamp& stamp, Values& values) const {
  try {
    if (stamp.size > kMaxSettingsBytes) throw BadSettings("it is larger than the limit of 1 MiB");
    const auto folder = path.parent().name() == ".hydra" ? path.parent().parent() : path.parent();
    const auto text = detail::decoded_text(File(folder.as_only_run().beside(path.text())).read(0, stamp.size));
    if (trim(text).empty()) return;
    Values own;
    if (path.text().ends_with(".json")) {
      read_json_settings(text, "", own);
    } else {
      read_yaml_settings(text, own);
    }
    for (auto& [name, value] : own) put_setting(values, name, std::move(value));
  } catch (const std::runtime_error& error) {
    host_.warn("the hyperparameters in " + path.text() + " are left out: " + error.what());
  }
}

}  // namespace runboard::hparams

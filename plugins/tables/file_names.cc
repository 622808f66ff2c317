#include "file_names.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "columns.h"
#include "rollouts.h"

namespace runboard::tables {
namespace {

constexpr std::int32_t kJsonPrecedence = 30, kCsvPrecedence = 40, kStatePrecedence = 50, kRolloutsPrecedence = 60;
// A folder with more files than these holds a data set.
constexpr std::size_t kMostFilesForAnyName = 64, kMostFilesForLikelyName = 4096;
constexpr std::string_view kCheckpointPrefix = "checkpoint-";

constexpr std::array<std::pair<std::string_view, Format>, 11> kStandardNames{{
    {"metrics.csv", Format::kCsv},
    {"metrics.json", Format::kJsonLines},
    {"metrics.jsonl", Format::kJsonLines},
    {"progress.csv", Format::kCsv},
    {"progress.json", Format::kJsonLines},
    {"progress.txt", Format::kCsv},
    {"result.json", Format::kJsonLines},
    {"results.csv", Format::kCsv},
    {"scalars.json", Format::kJsonLines},
    {"trainer_log.jsonl", Format::kJsonLines},
    {"trainer_state.json", Format::kTrainerState},
}};

bool is_named_like_a_log(std::string_view stem) {
  static constexpr std::array<std::string_view, 11> kWords{
      "log", "logs", "metric", "metrics", "history", "progress", "loss", "losses", "scalars", "stats", "curve"};
  return has_word(stem, kWords);
}

// Trackers keep copies of other files there.
bool lies_in_tracker(std::string_view folder) {
  const auto has = [&](std::string_view part) { return folder.find(part) != std::string_view::npos; };
  return ((has("mlruns/") || has("mlartifacts/")) && has("/artifacts")) || has("wandb/run-") ||
         has("wandb/offline-run-");
}

}  // namespace

std::optional<FileKind> FileNames::kind_of(std::string_view folder, std::string_view name) const {
  const auto is_match = [&](const std::string& pattern) {
    const bool has_folders = pattern.find('/') != std::string::npos;
    const auto text = has_folders ? '/' + std::string(folder) + '/' + std::string(name) : std::string(name);
    return ::fnmatch((has_folders ? "*/" + pattern : pattern).c_str(), text.c_str(), 0) == 0;
  };
  const auto dot = name.rfind('.');
  const auto ending = dot == std::string_view::npos ? "" : lower_case(name.substr(dot + 1));
  const bool is_csv = ending == "csv" || ending == "tsv";
  const bool is_json_lines = ending == "jsonl" || ending == "ndjson";
  const bool is_other_text = ending == "log" || ending == "json" || ending == "txt";
  if (!is_csv && !is_json_lines && !is_other_text && patterns_.empty()) return std::nullopt;

  const auto* standard = std::ranges::find(kStandardNames, name, [](const auto& each) { return each.first; });
  if (standard != kStandardNames.end()) return FileKind{standard->second, Trust::kKnown, true};
  Format format = Format::kEither;
  if (is_csv) format = Format::kCsv;
  if (is_json_lines || ending == "json") format = Format::kJsonLines;
  if (std::ranges::any_of(patterns_, is_match)) return FileKind{format, Trust::kKnown};
  if (name.starts_with('.') || name.starts_with("~$")) return std::nullopt;
  const bool is_likely = is_named_like_a_log(name.substr(0, dot));
  if (is_csv || is_json_lines) return FileKind{format, is_likely ? Trust::kLikely : Trust::kEndingOnly};
  // Most files with these endings are no tables, whatever their names.
  if (ending == "log" || (is_other_text && is_likely)) return FileKind{format, Trust::kEndingOnly};
  return std::nullopt;
}

FileKind FileNames::kind_at(std::string_view path) const {
  const auto slash = path.rfind('/');
  return kind_of(path.substr(0, slash), path.substr(slash + 1)).value_or(FileKind{Format::kEither, Trust::kEndingOnly});
}

std::optional<Claim> FileNames::claim(const Candidate& file) const {
  const auto kind = kind_of(file.folder, file.name);
  if (!kind || lies_in_tracker(file.below_root)) return std::nullopt;
  const auto folder = file.folder.substr(file.folder.rfind('/') + 1);
  const auto checkpoint = folder.starts_with(kCheckpointPrefix)
                              ? parse_number<std::int64_t>(folder.substr(kCheckpointPrefix.size()))
                              : std::nullopt;
  if (kind->format == Format::kTrainerState) {
    return Claim{.growth = RUNBOARD_SNAPSHOT,
                 .precedence = kStatePrecedence,
                 .levels_up = checkpoint ? 1U : 0U,
                 .sequence = checkpoint.value_or(0)};
  }
  // Rollouts belong to the job beside them.
  const auto path = std::string(file.folder) + '/' + std::string(file.name);
  if (kind->format == Format::kJsonLines && !checkpoint && is_named_like_rollouts(tag_of_rollouts(path))) {
    const bool is_one_step = is_one_step_of_rollouts(path);
    if (is_one_step || file.all_names.size() <= kMostFilesForAnyName)
      return Claim{.precedence = kRolloutsPrecedence, .levels_up = is_one_step && file.below_root != "." ? 1U : 0U};
  }
  const auto most_files = kind->trust == Trust::kLikely ? kMostFilesForLikelyName : kMostFilesForAnyName;
  if (checkpoint || (kind->trust != Trust::kKnown && file.all_names.size() > most_files)) return std::nullopt;
  return Claim{.precedence = kind->format == Format::kJsonLines ? kJsonPrecedence : kCsvPrecedence,
               .stands_alone = !kind->is_standard};
}

}  // namespace runboard::tables

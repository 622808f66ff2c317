#include "folders.h"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <array>

#include "run_record.h"
#include "runboard/file.h"
#include "runboard/text.h"
#include "tables.h"

namespace runboard::mlflow {
namespace {

constexpr std::size_t kIdLength = 32;
constexpr std::size_t kMaxMetaBytes = std::size_t{64} << 10U;
constexpr std::string_view kMeta = "meta.yaml", kMetrics = "/metrics/", kParams = "/params/",
                           kArtifacts = "/artifacts/";
constexpr std::size_t kMostFilesBesideTable = 256;
constexpr std::array<const char*, 6> kStatuses{"", "RUNNING", "SCHEDULED", "FINISHED", "FAILED", "KILLED"};

// What follows the last folder that is named by a run's id. It is empty or begins with a slash.
std::optional<std::string_view> below_run(std::string_view path) {
  std::optional<std::string_view> found;
  for (std::size_t start = 0; start < path.size();) {
    const auto name = path.substr(start, path.find('/', start) - start);
    start += name.size() + 1;
    if (name.size() == kIdLength && name.find_first_not_of("0123456789abcdef") == std::string_view::npos) {
      found = path.substr(start - 1);
    }
  }
  return found;
}

std::string text_in(const YAML::Node& map, const char* key) {
  const YAML::Node value = map.IsMap() ? map[key] : YAML::Node();
  return value && value.IsScalar() ? value.Scalar() : "";
}

// Empty if it is absent.
std::string read_small(const Path& path) {
  try {
    return File(path).read(0, kMaxMetaBytes);
  } catch (const std::runtime_error&) {
    return "";
  }
}

YAML::Node parse_meta(std::string_view text) {
  try {
    return text.size() <= kMaxMetaBytes ? YAML::Load(std::string(text)) : YAML::Node();
  } catch (const YAML::Exception&) {
    return {};
  }
}

std::size_t read_meta(const Chunk& chunk, const Path& folder, Output& output) {
  const YAML::Node meta = parse_meta(chunk.bytes);
  const auto status = parse_number<std::size_t>(text_in(meta, "status"));
  if (text_in(meta, "run_id").empty() || !status) {
    if (chunk.is_final) throw NotALog();
    return 0;
  }
  const auto experiment = text_in(parse_meta(read_small(folder.parent() / kMeta)), "name");
  const auto name = text_in(meta, "run_name");
  write_run({.id = text_in(meta, "run_id"),
             .name = name.empty() ? read_small(folder / "tags/mlflow.runName") : name,
             .folder = experiment.empty() ? "." : "../" + experiment,
             .status = kStatuses.at(*status < kStatuses.size() ? *status : 0),
             .is_deleted = text_in(meta, "lifecycle_stage") == "deleted"},
            output);
  return chunk.bytes.size();
}

// Each line is MILLISECONDS VALUE STEP, and may go on with a data set. MLflow ends every line.
std::size_t read_metric(const Chunk& chunk, std::string_view tag, Output& output) {
  const auto text = chunk.bytes.substr(0, chunk.bytes.rfind('\n') + 1);
  auto lines = parse_number<std::uint64_t>(chunk.state).value_or(0);
  const auto series = output.scalars(tag);
  for (std::size_t start = 0; start < text.size(); ++lines) {
    const auto line = text.substr(start, text.find('\n', start) + 1 - start);
    auto words = split(trim(line), ' ');
    if (words.size() == 2) words.emplace_back("0");
    words.resize(3);
    const auto time = parse_number<double>(words[0]);
    const auto value = parse_number<double>(words[1]);
    const auto step = parse_number<std::int64_t>(words[2]);
    if (time && value && step) {
      output.add_scalar(series, *step, *time / 1000, *value);
    } else if (lines == 0) {
      throw NotALog();
    } else if (!trim(line).empty()) {
      output.damage(chunk.offset + start, line.size(),
                    "line " + std::to_string(lines + 1) + " is not a time, a value and a step");
    }
    start += line.size();
  }
  output.keep(std::to_string(lines));
  return text.size();
}

}  // namespace

std::optional<Claim> claim_in_folders(const Candidate& file) {
  const auto folder = below_run(file.folder);
  if (!folder || file.name.starts_with('.') || file.below_root.find(".trash") != std::string_view::npos)
    return std::nullopt;
  const auto levels = static_cast<std::uint32_t>(std::ranges::count(*folder, '/'));
  const auto with_slash = std::string(*folder) + '/';
  if (with_slash.starts_with(kMetrics)) return Claim{.precedence = kPrecedence, .levels_up = levels};
  const bool may_be_table = with_slash.starts_with(kArtifacts) && file.name.ends_with(".json") &&
                            file.all_names.size() <= kMostFilesBesideTable &&
                            with_slash.find("checkpoint") == std::string::npos;
  if (!may_be_table && !with_slash.starts_with(kParams) && !(folder->empty() && file.name == kMeta))
    return std::nullopt;
  return Claim{.growth = RUNBOARD_WHOLE, .precedence = kPrecedence, .levels_up = levels};
}

std::size_t parse_in_folders(const Chunk& chunk, const Path& path, Output& output) {
  const auto slash = chunk.path.rfind('/');
  const auto name = std::string(below_run(chunk.path.substr(0, slash)).value_or("")).append(chunk.path.substr(slash));
  if (name.starts_with(kMetrics)) return read_metric(chunk, name.substr(kMetrics.size()), output);
  if (name.starts_with(kArtifacts)) {
    const auto used = parse_table(chunk, name.substr(kArtifacts.size(), name.rfind('.') - kArtifacts.size()), output);
    // Beside mlflow.db, or with a server, the artifacts lie apart from their run.
    output.attribute(RUNBOARD_JOB_ID, chunk.path.substr(chunk.path.size() - name.size() - kIdLength, kIdLength));
    return used;
  }
  if (!name.starts_with(kParams)) return read_meta(chunk, path.parent(), output);
  write_parameter(name.substr(kParams.size()), chunk.bytes, output);
  return chunk.bytes.size();
}

}  // namespace runboard::mlflow

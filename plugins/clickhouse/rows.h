// The rows of the four tables, in version 1 of the schema. docs/clickhouse.md describes them for users.
//
// Each table keeps, of the rows with one key, that of the highest revision. So a row may be sent any number of times.
// Points are written before the row of their series, and that before the row of its job. Only the points that a series'
// row counts belong to it, and those are never overwritten. So a push may end at any moment, and leaves the series as
// it was.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "runboard/data.h"

namespace runboard::clickhouse {

// A series keeps its points in lists, where each has a position. The first three lists are the roles, and every point
// is in one of them. Unless the main line is all that was written, in that order, a list for each file follows.
inline constexpr std::uint32_t kMainList = 0, kSupersededList = 1, kRepeatedList = 2, kFirstFileList = 3;

[[nodiscard]] inline std::uint8_t list_of(Points role) {
  if (role == Points::kSuperseded) return kSupersededList;
  return role == Points::kRepeated ? kRepeatedList : kMainList;
}

[[nodiscard]] inline Points role_of(std::uint32_t list) {
  if (list == kSupersededList) return Points::kSuperseded;
  return list == kRepeatedList ? Points::kRepeated : Points::kCurrent;
}

struct ListedPoint {
  [[nodiscard]] Point point() const { return {.step = step, .wall_time = wall_time, .value = value, .item = item}; }

  static void fields(auto& self, const auto& visit) {
    visit("position", self.position);
    visit("step", self.step);
    visit("wall_time", self.wall_time);
    visit("value", self.value);
    visit("item", self.item);
    visit("role", self.role);
  }

  std::uint64_t position = 0;
  std::int64_t step = 0;
  double wall_time = 0;
  double value = 0;
  std::uint64_t item = 0;  // Names a tensor.
  std::uint8_t role = 0;   // The one of the first three lists that has the point.
};

struct PointRow {
  static constexpr const char* kTable = "point_rows";

  static void fields(auto& self, const auto& visit) {
    visit("job_id", self.job_id);
    visit("series_id", self.series_id);
    visit("list", self.list);
    visit("slot", self.slot);
    ListedPoint::fields(self.point, visit);
    visit("revision", self.revision);
  }

  std::uint64_t job_id = 0;
  std::uint64_t series_id = 0;
  std::uint32_t list = 0;
  std::uint8_t slot = 0;
  ListedPoint point{};
  std::uint64_t revision = 0;
};

struct TensorRow {
  static constexpr const char* kTable = "tensor_rows";

  static void fields(auto& self, const auto& visit) {
    visit("job_id", self.job_id);
    visit("series_id", self.series_id);
    visit("step", self.step);
    visit("item", self.item);
    visit("dtype", self.dtype);
    visit("shape", self.shape);
    visit("bytes", self.bytes);
    visit("strings", self.strings);
    visit("fault", self.fault);
    visit("revision", self.revision);
  }

  std::uint64_t job_id = 0;
  std::uint64_t series_id = 0;
  std::int64_t step = 0;
  std::uint64_t item = 0;
  std::int32_t dtype = 0;
  std::vector<std::int64_t> shape{};
  std::string bytes{};
  std::vector<std::string> strings{};
  std::string fault{};  // Why the log's tensor is malformed, if it is.
  std::uint64_t revision = 0;
};

// Of the first `count` points of a list.
struct Checksum {
  static void fields(auto& self, const auto& visit) {
    visit("count", self.count);
    visit("hash", self.hash);
  }

  std::uint64_t count = 0;
  std::uint64_t hash = 0;
};

// Each position has three slots. A list uses one up to its `split`, and another from there on. When its end is
// replaced, as after a resume, the new points go into a slot that is free at their positions.
struct List {
  [[nodiscard]] std::uint8_t slot_at(std::uint64_t position) const { return position < split ? head_slot : tail_slot; }

  static void fields(auto& self, const auto& visit) {
    visit("count", self.count);
    visit("split", self.split);
    visit("head_slot", self.head_slot);
    visit("tail_slot", self.tail_slot);
    visit("stride", self.stride);
    visit("landmarks", self.landmarks);
    visit("checksums", self.checksums);
  }

  std::uint64_t count = 0;
  std::uint64_t split = 0;
  std::uint8_t head_slot = 0;
  std::uint8_t tail_slot = 0;
  std::uint64_t stride = 0;  // From each step to the next, if that is always the same. Otherwise 0.
  // Those of runboard::Landmarks, and the last three points, from which the run table tells how a job stands.
  std::vector<ListedPoint> landmarks{};
  std::vector<Checksum> checksums{};  // By count. They show a later push where its logs differ.
};

// These two are runboard_restart and runboard_rewrite.
struct RestartTuple {
  static void fields(auto& self, const auto& visit) {
    visit("step", self.step);
    visit("wall_time", self.wall_time);
    visit("first", self.first);
    visit("count", self.count);
  }

  std::int64_t step = 0;
  double wall_time = 0;
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};

struct Rewrite {
  static void fields(auto& self, const auto& visit) {
    visit("revision", self.revision);
    visit("first", self.first);
  }

  std::uint64_t revision = 0;
  std::uint64_t first = 0;
};

// The points that a series has from one file. They follow each other in the order of writing.
struct FilePart {
  static void fields(auto& self, const auto& visit) {
    visit("file_id", self.file_id);
    visit("count", self.count);
    visit("precedence", self.precedence);
    visit("fingerprint", self.fingerprint);
  }

  std::uint64_t file_id = 0;
  std::uint64_t count = 0;
  std::int32_t precedence = 0;  // These two are as in runboard_series_file.
  std::uint32_t fingerprint = 0;
};

struct SeriesRow {
  static constexpr const char* kTable = "series_rows";

  // Whether its lists can be indexed by what it says of them.
  [[nodiscard]] bool is_sound() const {
    const auto has_its_ends = [](const List& list) {
      if (list.landmarks.empty()) return list.count == 0;
      return list.landmarks.front().position == 0 && list.landmarks.back().position + 1 == list.count;
    };
    if (lists.size() < kFirstFileList || !std::ranges::all_of(lists, has_its_ends)) return false;
    if (lists.size() > kFirstFileList && lists.size() != kFirstFileList + parts.size()) return false;
    std::uint64_t written = 0;
    for (const FilePart& part : parts) written += part.count;
    return written == total_count();
  }

  [[nodiscard]] std::uint64_t total_count() const {
    return lists[kMainList].count + lists[kSupersededList].count + lists[kRepeatedList].count;
  }

  static void fields(auto& self, const auto& visit) {
    visit("job_id", self.job_id);
    visit("series_id", self.series_id);
    visit("attempt", self.attempt);
    visit("plugin", self.plugin);
    visit("tag", self.tag);
    visit("chart", self.chart);
    visit("display_name", self.display_name);
    visit("description", self.description);
    visit("plugin_content", self.plugin_content);
    visit("contents", self.contents);
    visit("holds_scalars", self.holds_scalars);
    visit("goes_by_order", self.goes_by_order);
    visit("largest_tensor", self.largest_tensor);
    visit("restarts", self.restarts);
    visit("lists", self.lists);
    visit("parts", self.parts);
    visit("rewrites", self.rewrites);
    visit("is_removed", self.is_removed);
    visit("revision", self.revision);
  }

  std::uint64_t job_id = 0;
  std::uint64_t series_id = 0;
  std::uint32_t attempt = 0;  // From 1.
  std::string plugin{};
  std::string tag{};
  std::string chart{};
  std::string display_name{};
  std::string description{};
  std::string plugin_content{};
  std::vector<std::string> contents{};
  bool holds_scalars = true;
  bool goes_by_order = false;
  std::uint64_t largest_tensor = 0;  // In bytes.
  std::vector<RestartTuple> restarts{};
  std::vector<List> lists{};
  std::vector<FilePart> parts{};
  std::vector<Rewrite> rewrites{};
  bool is_removed = false;
  std::uint64_t revision = 0;
};

struct Attribute {
  static void fields(auto& self, const auto& visit) {
    visit("key", self.key);
    visit("value", self.value);
  }

  std::string key{};
  std::string value{};
};

struct ResumeTuple {
  static void fields(auto& self, const auto& visit) {
    visit("plugin", self.plugin);
    visit("tag", self.tag);
    visit("step", self.step);
    visit("wall_time", self.wall_time);
  }

  std::string plugin{};
  std::string tag{};
  std::int64_t step = 0;
  double wall_time = 0;
};

struct AttemptTuple {
  static void fields(auto& self, const auto& visit) {
    visit("start_time", self.start_time);
    visit("last_time", self.last_time);
    visit("attributes", self.attributes);
    visit("resumes", self.resumes);
  }

  double start_time = 0;
  double last_time = 0;
  std::vector<Attribute> attributes{};
  std::vector<ResumeTuple> resumes{};
};

struct DamageTuple {
  static void fields(auto& self, const auto& visit) {
    visit("file", self.file);
    visit("reason", self.reason);
    visit("offset", self.offset);
    visit("length", self.length);
  }

  std::string file{};
  std::string reason{};
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
};

struct StartTuple {
  static void fields(auto& self, const auto& visit) {
    visit("step", self.step);
    visit("wall_time", self.wall_time);
  }

  std::int64_t step = 0;
  double wall_time = 0;
};

// What the host needs, besides the points, to put a file back once it is gone. See runboard_log_file.
struct FileTuple {
  static void fields(auto& self, const auto& visit) {
    visit("id", self.id);
    visit("name", self.name);
    visit("node", self.node);
    visit("opened", self.opened);
    visit("closed", self.closed);
    visit("starts", self.starts);
  }

  std::uint64_t id = 0;
  std::string name{};
  std::string node{};
  double opened = NAN;
  double closed = NAN;
  std::vector<StartTuple> starts{};
};

struct JobRow {
  static constexpr const char* kTable = "job_rows";

  static void fields(auto& self, const auto& visit) {
    visit("job_id", self.job_id);
    visit("job", self.job);
    visit("name_hash", self.name_hash);
    visit("origin", self.origin);
    visit("start_time", self.start_time);
    visit("last_time", self.last_time);
    visit("run_ids", self.run_ids);
    visit("attempts", self.attempts);
    visit("files", self.files);
    visit("damage", self.damage);
    visit("first_revision", self.first_revision);
    visit("series_count", self.series_count);
    visit("is_removed", self.is_removed);
    visit("revision", self.revision);
  }

  std::uint64_t job_id = 0;
  std::string job{};
  std::uint64_t name_hash = 0;  // Lets a query ask for a job without spelling its name.
  std::string origin{};         // MACHINE:FOLDER of its last push.
  double start_time = 0;
  double last_time = 0;
  std::vector<std::uint64_t> run_ids{};  // The hashes of the names of its runs.
  std::vector<AttemptTuple> attempts{};
  std::vector<FileTuple> files{};  // Those with times.
  std::vector<DamageTuple> damage{};
  std::uint64_t first_revision = 0;  // Of jobs with one name, the first keeps it.
  std::uint64_t series_count = 0;    // With the removed ones, so it never falls.
  bool is_removed = false;
  std::uint64_t revision = 0;
};

}  // namespace runboard::clickhouse

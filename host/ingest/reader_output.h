// The host's side of runboard_output: it turns what a reader finds into the contents of runs.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "host/ingest/log_file.h"
#include "host/ingest/track_builder.h"
#include "runboard/abi.h"

namespace runboard::host {

// All that a reader has given for one file.
struct ReaderResults {
  LogFile::InnerRuns runs;  // The file's own run has the empty name.
  std::string state;
};

// Adds to what is known, which stays as it is until finish().
class ReaderOutput {
 public:
  // `blank` is what a run's contents begin as.
  ReaderOutput(std::shared_ptr<const TrackOrigin> origin, FileContents blank, ReaderResults known);
  ReaderOutput(const ReaderOutput&) = delete;
  ReaderOutput& operator=(const ReaderOutput&) = delete;

  // For one call of parse().
  [[nodiscard]] runboard_output table();
  [[nodiscard]] const std::string& state() const { return results_.state; }
  // Why it has refused something, if it has.
  [[nodiscard]] const std::string& refusal() const { return refusal_; }

  // A run that has gained nothing keeps its address.
  [[nodiscard]] ReaderResults finish() &&;

 private:
  struct Draft {
    FileContents contents;
    std::shared_ptr<AttributeMap> attributes{};                                        // Once they have changed.
    std::map<std::tuple<std::string, std::string>, std::uint32_t, std::less<>> ids{};  // By plugin and tag.
    bool has_changed = false;
  };

  struct Series {
    TrackBuilder builder;
    Draft* draft;
    bool holds_scalars;
    std::uint64_t known_size;
  };

  template <auto kMethod, typename... Arguments>
  static runboard_status call(void* self, Arguments... arguments) noexcept;

  void begin_run(runboard_str name);
  void find_series(runboard_str plugin, runboard_str tag, std::int32_t kind, std::uint32_t* id);
  void add_points(const std::uint32_t* ids, const runboard_point* points, std::size_t count);
  void set_attribute(runboard_str key, runboard_str value);
  void add_damage(std::uint64_t offset, std::uint64_t length, runboard_str reason);
  void keep(runboard_str state);
  [[nodiscard]] Draft& draft();

  std::shared_ptr<const TrackOrigin> origin_;
  FileContents blank_;
  ReaderResults results_;
  std::string run_;
  std::map<std::string, Draft> drafts_;
  std::vector<Series> series_;
  std::string refusal_;
};

}  // namespace runboard::host

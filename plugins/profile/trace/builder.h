// Collects what a reader finds, in any order, and makes a Trace of it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "trace/trace.h"

namespace runboard::profile {

// Ends the reading of a file. What has been read is kept, under this reason.
struct Unreadable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Told now and then the fraction of the file that is read, and the memory taken. It may throw.
using Progress = std::function<void(double fraction, std::size_t bytes)>;

enum class FlowRole : std::uint8_t { kStart, kStep, kEnd };

class TraceBuilder {
 public:
  TraceBuilder(Format format, std::string file_name, Progress progress);

  // Readers fill in its plain parts themselves: names, HLO, the header.
  [[nodiscard]] Trace& trace() { return trace_; }

  // Each of these three finds or adds.
  [[nodiscard]] Index process(const std::string& id);
  [[nodiscard]] Index track(Index process, const std::string& id);
  [[nodiscard]] Index op(const Op& op);

  [[nodiscard]] Index add_kind(Kind kind);
  [[nodiscard]] Index add_text(std::string_view json);
  void add_event(Index track, Time start, Time duration, Index kind, Index text);
  // Points with one key are joined in the order of time.
  void add_flow_point(std::uint64_t key, FlowRole role, Moment moment);
  // The same, for a flow that the file only implies. It is dropped if one of the file's own ends at the same moment.
  void add_implied_flow_point(std::uint64_t key, FlowRole role, Moment moment);
  void add_counter_value(Index process, const std::string& name, Time time, double value);
  void add_memory_sample(const std::string& device, const MemoryUse::Sample& sample);

  // Counts something odd, for a note such as "Events without a time: 3."
  void note(std::string_view what) { ++oddities_[std::string(what)]; }
  // `offset` counts uncompressed bytes.
  void add_damage(std::uint64_t offset, std::string_view reason);
  // For the damage that ends the reading, which is told even if it is not the first.
  void give_up(std::uint64_t offset, std::string_view reason);

  // Cheap enough for every event. `work` counts the bytes decoded, and `place()` gives those of the file that are read,
  // and its size.
  void report(std::uint64_t work, const auto& place) {
    if (work < next_report_) return;
    next_report_ = work + kBytesBetweenReports;
    const auto [done, total] = place();
    fraction_ = static_cast<double>(done) / static_cast<double>(std::max<std::uint64_t>(total, 1));
    report_now();
  }

  // Counts memory that a reader keeps. A few bytes of a file can stand for a long name, over and over, so this reports
  // too, and throws what Progress does. So does adding an op, a kind, a text or a counter.
  void spend(std::size_t bytes) {
    bytes_ += bytes;
    pace(bytes);
  }

  // The latest time so far.
  [[nodiscard]] Time end() const { return end_; }

  [[nodiscard]] Trace finish() &&;

 private:
  static constexpr std::uint64_t kBytesBetweenReports = std::uint64_t{64} * 1024;

  struct Event {
    Time start;
    Time duration;
    Index kind;
    Index text;
  };

  struct FlowPoint {
    std::uint64_t key;
    Time time;
    Index track;
    FlowRole role;
  };

  void pace(std::size_t bytes) {
    unreported_bytes_ += bytes;
    if (unreported_bytes_ >= kBytesBetweenReports) report_now();
  }

  void report_now();
  void drop_untimed_work();
  void fill_columns();
  void trim_overruns(std::vector<Event>& stream);
  void measure_extent();
  [[nodiscard]] static std::vector<Flow> joined(std::deque<FlowPoint>& flow_points);
  void join_flows();
  void mark_surplus_accelerators();

  Trace trace_;
  std::string file_name_;
  Progress progress_;
  double fraction_ = 0;
  std::uint64_t next_report_ = 0;
  std::size_t unreported_bytes_ = 0;
  std::size_t bytes_ = 0;  // Beside the texts.
  Time end_ = -kMaxTime;
  std::map<std::string, Index> processes_;
  std::map<std::pair<Index, std::string>, Index> tracks_;
  std::map<Op, Index> ops_;
  std::vector<std::deque<Event>> events_;  // By track.
  std::size_t event_count_ = 0;
  std::deque<FlowPoint> flow_points_;
  std::deque<FlowPoint> implied_flow_points_;
  std::map<std::pair<Index, std::string>, std::vector<std::pair<Time, double>>> counters_;
  std::map<std::string, std::vector<MemoryUse::Sample>> memory_;
  std::map<std::string, std::uint64_t> oddities_;
  std::uint64_t damage_count_ = 0;
  std::string last_damage_;
};

}  // namespace runboard::profile

// What each event of Chrome's format means, with the conventions of PyTorch's profiler.
#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>

#include "formats/chrome_fields.h"
#include "trace/builder.h"

namespace runboard::profile {

class ChromeEvents {
 public:
  explicit ChromeEvents(TraceBuilder& builder) : builder_(&builder) {}

  // `json` is the whole event, and is kept whatever its phase.
  void add(const ChromeFields& event, std::string_view json);
  // Settles what may have come in any order: beginnings and ends, and what each process is.
  void finish();

 private:
  struct KnownKind {
    Index kind;
    bool is_step;
    bool is_on_gpu;
    bool is_on_host;
    bool is_driver_call;
  };

  // PyTorch labels each process "CPU" or "GPU 0". A GPU's pid is its number, so one pid may get both.
  struct Labels {
    std::string gpu;
    std::string other;
  };

  // Half of a pair. Those with one scope nest.
  struct Half {
    std::uint64_t scope;
    Time time;
    Index track;
    Index kind;  // kNone for an end.
    Index text;
  };

  [[nodiscard]] Index track_of(const std::string& pid, const std::string& tid);
  [[nodiscard]] const KnownKind& kind_of(const ChromeFields& event);

  void add_timed(const ChromeFields& event, Time time, Index text, std::string_view json);
  void add_complete(const ChromeFields& event, Time time, Index text);
  void add_asynchronous(const ChromeFields& event, Time time, Index text);
  void add_memory(Moment moment, std::string_view json);
  void add_counters(const ChromeFields& event, Time time, std::string_view json);
  void add_metadata(const ChromeFields& event, std::string_view json);
  void add_half(const Half& half);

  void pair_halves();
  void move_threads_off_gpus();
  void apply_labels();

  TraceBuilder* builder_;
  std::string key_;
  std::unordered_map<std::string, Index> tracks_;
  std::unordered_map<std::string, KnownKind> kinds_;
  std::unordered_map<Index, Labels> labels_;
  std::set<Index> host_tracks_;
  std::set<Index> gpu_tracks_;
  std::deque<Half> halves_;
};

}  // namespace runboard::profile

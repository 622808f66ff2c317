// The one model that every format decodes into, and that every tool reads. Once built it never changes.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "trace/packed_texts.h"

namespace runboard::profile {

// Nanoseconds, on the file's own clock. No sum or difference of two overflows, but a double cannot hold one exactly.
using Time = std::int64_t;
inline constexpr Time kMaxTime = 4'000'000'000'000'000'000;  // As Unix time, in 2096.
inline constexpr Time kMinTime = -kMaxTime / 2;

// The rule of nesting, for an outer span that starts no later: it ends after the inner starts, and not before that
// ends.
[[nodiscard]] constexpr bool encloses(Time outer_end, Time inner_start, Time inner_end) {
  return outer_end > inner_start && outer_end >= inner_end;
}

[[nodiscard]] constexpr double as_micros(Time time) { return static_cast<double>(time) / 1000; }

// A place in one of a Trace's lists.
using Index = std::uint32_t;
inline constexpr Index kNone = std::numeric_limits<Index>::max();

enum class Format : std::uint8_t { kLegacy, kXSpace, kChrome };
// Any accelerator that runs kernels on streams counts as a GPU.
enum class Hardware : std::uint8_t { kHost, kGpu, kTpu };

struct Process {
  std::string id;  // The pid, as text.
  std::string name{};
  std::string device_label{};  // Such as "GPU 0" or "MTIA 9", where PyTorch gives one.
  std::int64_t sort_index = 0;
  Hardware hardware = Hardware::kHost;
  bool is_surplus = false;  // An accelerator beyond the most whose steps are analysed.
};

// A thread or a stream.
struct Track {
  [[nodiscard]] auto events() const { return std::views::iota(first_event, end_event); }

  Index process;
  std::string id;  // The tid, as text.
  std::string name{};
  std::int64_t sort_index = 0;
  Index first_event = 0;
  Index end_event = 0;
};

// A row of op_stats.
struct Op {
  auto operator<=>(const Op&) const = default;

  std::string name;
  std::string category;
  bool is_on_device = false;
};

// What many events have in common.
struct Kind {
  std::string name;
  std::string long_name{};  // If it has one that differs.
  std::string category{};   // Chrome's "cat", in today's spelling. Empty in an XSpace.
  Index op = kNone;
  bool is_kernel = false;  // Counted in kernel_stats, under full_name().
  bool is_copy = false;    // An accelerator copies or fills memory. Not set in an XSpace.
  bool is_instant = false;
  Index hlo_module = kNone;
  std::string hlo_instruction{};
  std::string shared_args{};  // A JSON object, or empty.

  [[nodiscard]] bool is_device_work() const { return is_kernel || is_copy; }
  [[nodiscard]] const std::string& full_name() const { return long_name.empty() ? name : long_name; }
  [[nodiscard]] std::size_t bytes() const {
    return sizeof(Kind) + name.size() + long_name.size() + category.size() + hlo_instruction.size() +
           shared_args.size();
  }
};

// In columns. Ordered by track, then by start, and the longer first.
struct Events {
  [[nodiscard]] Index size() const { return static_cast<Index>(start.size()); }
  [[nodiscard]] Time end(Index event) const { return start[event] + duration[event]; }

  std::vector<Time> start;
  std::vector<Time> duration;
  std::vector<Index> kind;
  std::vector<Index> text;  // Among the trace's texts, or kNone. Read it through arguments.h.
};

struct Moment {
  Time time;
  Index track;
};

// An arrow, such as from a launch to its kernel. Each end lies in an event of its track, nearly always at its start.
struct Flow {
  Moment from;
  Moment to;
};

struct Counter {
  Index process;
  std::string name;
  std::vector<Time> times{};  // Ascending.
  std::vector<double> values{};
};

// One allocator's use.
struct MemoryUse {
  struct Sample {
    Time time;
    std::int64_t in_use;    // After the change.
    std::int64_t reserved;  // What the allocator holds from the system, or -1.
    std::int64_t change;    // Negative for a release.
    Index track;            // On which it happened.
  };

  std::string device;
  std::vector<Sample> samples{};  // By time.
};

struct Step {
  [[nodiscard]] std::size_t bytes() const { return sizeof(Step) + name.size(); }

  std::string name;
  Time start;
  Time duration;
  Index track;
};

struct HloModule {
  std::string name;   // With its program's id: "jit_train_step(12)".
  std::string proto;  // An HloProto.
};

struct Trace {
  [[nodiscard]] const Kind& kind_of(Index event) const { return kinds[events.kind[event]]; }
  [[nodiscard]] Hardware hardware_of(const Track& track) const { return processes[track.process].hardware; }
  [[nodiscard]] Index track_of(Index event) const;
  // About how much memory it takes.
  [[nodiscard]] std::size_t bytes() const;

  Format format = Format::kChrome;
  std::vector<Process> processes;
  std::vector<Track> tracks;  // Some may have no events.
  std::vector<Op> ops;
  std::vector<Kind> kinds;
  Events events;
  std::vector<Flow> flows;  // By the time they leave.
  std::vector<Counter> counters;
  std::vector<MemoryUse> memory;
  std::vector<Step> steps;  // By start.
  std::vector<HloModule> hlo_modules;

  // Of an XSpace, each event's own arguments. Otherwise every event of the file, whole and in order, as valid JSON.
  PackedTexts texts;
  std::string header;  // A JSON object: the file's other fields, such as deviceProperties.

  Time begin = 0;  // Around all events and counters.
  Time end = 0;
  Time clock_offset = 0;  // Added to a time, it gives one that other hosts share: Unix time, where the file tells.
  std::optional<std::int64_t> rank;
  std::optional<std::int64_t> world_size;

  std::vector<std::string> notes;  // Whole sentences, on what was odd but did no harm.
  // Why some of the file is missing from this, with the file's name and the offset.
  std::optional<std::string> damage;
};

}  // namespace runboard::profile

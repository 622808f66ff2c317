// Where each pill of one folder's debugger files lies, by node, device, slot and step. For one thread at a time.
// Slots and devices share a tag, and a restarted program repeats steps, so no pill ever replaces another.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "pills/alerts.h"
#include "pills/pill.h"
#include "runboard/detail/read_position.h"

namespace runboard::debugger {

struct PillPlace {
  std::int64_t step;
  std::uint64_t offset : 40;
  std::uint64_t file : 23;  // Files are numbered in the order they are read.
  std::uint64_t is_bad : 1;
};

// The pills from one start of a program to the next.
struct PillProgram {
  std::int64_t first_step;
  std::int64_t last_step;
  double last_micros = 0;
  Alerts alerts{};
};

// One output on one device, in one program.
struct PillTrack {
  // Both ends are included.
  [[nodiscard]] std::span<const PillPlace> between(std::int64_t first_step, std::int64_t last_step) const;

  std::string device;
  std::int32_t slot;
  std::size_t program;
  std::vector<PillPlace> places{};  // By step, and then as written.
  std::size_t sorted_count = 0;
  std::optional<PillPlace> first_bad{};  // As written.
};

class PillIndex {
 public:
  using Nodes = std::map<std::string, std::vector<PillTrack>, std::less<>>;

  explicit PillIndex(Path folder) : folder_(std::move(folder)) {}

  // Reads what is new, and forgets the files that are gone. It returns early once `is_stopping()`.
  void refresh(const std::function<bool()>& is_stopping);

  [[nodiscard]] bool has_files() const { return !files_.empty(); }
  [[nodiscard]] const Nodes& nodes() const { return nodes_; }
  [[nodiscard]] const std::vector<PillProgram>& programs() const { return programs_; }
  // Of all programs. Empty for an unknown node.
  [[nodiscard]] std::span<const PillTrack> tracks_of(std::string_view node) const;
  // Null if there is none.
  [[nodiscard]] const PillTrack* find(std::string_view node, std::string_view device, std::int32_t slot,
                                      std::size_t program) const;

  // Leaves out those whose file has just been deleted.
  [[nodiscard]] std::vector<Pill> load(std::span<const PillPlace> places) const;

 private:
  struct Known {
    Path path;
    ReadPosition position{};
  };

  void read_new(std::uint32_t number, Known& known, const std::function<bool()>& is_stopping);
  void add(const Pill& pill, std::uint32_t file, std::uint64_t offset);
  [[nodiscard]] bool begins_program(const Pill& pill) const;
  void note_program(const Pill& pill);
  void forget(std::uint32_t file);
  [[nodiscard]] static bool is_replaced(const Known& known);

  Path folder_;
  std::map<std::uint32_t, Known> files_;
  std::uint32_t next_number_ = 0;
  Nodes nodes_;
  std::vector<PillProgram> programs_;
  bool has_unsorted_ = false;
};

}  // namespace runboard::debugger

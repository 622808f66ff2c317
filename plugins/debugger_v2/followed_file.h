// One file of a dump, which may be absent, growing or damaged. Its owner guards it: const methods may run together.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runboard/detail/read_position.h"
#include "runboard/record_reader.h"

namespace runboard::debugger_v2 {

struct Damage {
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
  std::string reason;
};

class FollowedFile {
 public:
  struct Visitor {
    std::function<void(const Record&)> on_record;  // If it throws BadRecord or wire::Malformed, the record is lost.
    std::function<void(std::optional<std::size_t> count)> on_lost{};  // With no count if it cannot be told.
  };

  explicit FollowedFile(Path path) : path_(std::move(path)) {}

  // Visits some more of the records, few enough not to keep readers waiting. Returns whether anything changed.
  bool advance(const Visitor& visitor);

  // Whether what was visited is no longer what the path holds.
  [[nodiscard]] bool is_replaced() const;

  // The record that was visited at this offset. Throws if it has gone.
  [[nodiscard]] std::string read(std::uint64_t offset) const;

  [[nodiscard]] const Path& path() const { return path_; }
  [[nodiscard]] std::uint64_t size() const { return position_.stamp.size; }
  [[nodiscard]] std::uint64_t unread_bytes() const {
    return is_caught_up_ ? 0 : position_.stamp.size - position_.offset;
  }

  [[nodiscard]] std::vector<Damage> listed_damage() const;
  [[nodiscard]] std::size_t damage_count() const { return damage_count_ + (last_fault_ ? 1 : 0); }

 private:
  void read_slice(const File& file, const Visitor& visitor);
  void lose(Damage damage, std::optional<std::size_t> count, const Visitor& visitor);

  Path path_;
  std::optional<File> file_;
  ReadPosition position_;
  bool is_caught_up_ = true;  // With the position's stamp.
  std::uint64_t searched_up_to_ = 0;
  mutable std::atomic<bool> has_lost_a_record_ = false;

  std::vector<Damage> damage_;
  std::size_t damage_count_ = 0;
  std::optional<Damage> last_fault_;  // What stops the reading for now. It may yet heal.
};

}  // namespace runboard::debugger_v2

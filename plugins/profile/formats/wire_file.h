// Walks the fields of a protobuf message that fills a file, without holding the file in memory.
// Damage ends the walk of the message that it is in, is noted, and costs nothing else.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/bounds.h"
#include "runboard/fields.h"
#include "runboard/file.h"
#include "trace/builder.h"

namespace runboard::profile {

struct Stretch {
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  bool is_cut = false;  // It claimed to be longer.
};

struct FieldInFile {
  std::uint32_t number = 0;
  std::uint64_t bits = 0;
  Stretch content{};
};

class WireFile {
 public:
  // `passes` is about how often the reader goes over each byte, for the progress.
  WireFile(const File& file, TraceBuilder& builder, std::uint64_t passes)
      : file_(&file), size_(file.stamp().size), passes_(passes), builder_(&builder) {}

  [[nodiscard]] Stretch whole() const { return {.offset = 0, .size = size_}; }

  // Calls `visit(const FieldInFile&)`, which may use this file.
  void for_each_field(Stretch message, const auto& visit) {
    while (const auto field = take_field(message)) visit(*field);
  }

  // Calls `use(std::string_view)` with the whole stretch, unless that is cut or too large. It may throw
  // wire::Malformed.
  void with_bytes(Stretch stretch, const auto& use) {
    if (stretch.is_cut) return;
    if (stretch.size > kMaxValueBytes) return builder_->add_damage(stretch.offset, value_too_large());
    try {
      use(bytes(stretch.offset, stretch.size));
    } catch (const wire::Malformed& fault) {
      builder_->add_damage(stretch.offset, fault.what());
    }
  }

  [[nodiscard]] std::string text(Stretch stretch) {
    std::string text;
    with_bytes(stretch, [&](std::string_view content) { text = content; });
    return text;
  }

  // Runs `read`, and notes it if that gives up.
  void read_with(const auto& read) {
    try {
      read();
    } catch (const Unreadable& fault) {
      builder_->give_up(window_offset_, fault.what());
    }
  }

 private:
  [[nodiscard]] std::optional<FieldInFile> take_field(Stretch& message);
  // Valid until the next call. Shorter if the file has shrunk.
  [[nodiscard]] std::string_view bytes(std::uint64_t offset, std::uint64_t size);
  void note_damage(std::uint64_t offset, bool reaches_the_end);

  const File* file_;
  std::uint64_t size_;
  std::uint64_t passes_;
  TraceBuilder* builder_;
  std::string window_;
  std::uint64_t window_offset_ = 0;
  std::uint64_t walked_ = 0;
  std::optional<std::uint64_t> last_damage_;
};

}  // namespace runboard::profile

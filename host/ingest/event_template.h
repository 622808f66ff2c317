// The hot loop's short cut. From one step to the next, a scalar's event differs only in its time, its step and four
// bytes of value. So an event whose other bytes equal those of one that was decoded need not be decoded itself.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "host/ingest/event_decoder.h"
#include "runboard/detail/crc32c.h"

namespace runboard::host {

// An event that begins as every framework begins one: with its wall time, and then its step unless that is 0.
struct SplitEvent {
  [[nodiscard]] static std::optional<SplitEvent> of(std::string_view payload) {
    constexpr char kWallTimeKey = 0x09, kStepKey = 0x10;
    constexpr std::size_t kTimeBytes = 9, kLongestStepBytes = 11;
    if (payload.size() < kTimeBytes + kLongestStepBytes || payload[0] != kWallTimeKey) return std::nullopt;
    std::size_t at = kTimeBytes;
    std::uint64_t step = 0;
    if (payload[at] == kStepKey) {
      // A varint of up to eight bytes, decoded without a loop. The rare longer one takes the slow path.
      step = load_unaligned<std::uint64_t>(&payload[at + 1]);
      const std::uint64_t last_bytes = ~step & 0x8080'8080'8080'8080U;
      if (last_bytes == 0) return std::nullopt;
      step &= last_bytes ^ (last_bytes - 1);
      step = (step & 0x007F'007F'007F'007FU) | ((step & 0x7F00'7F00'7F00'7F00U) >> 1U);
      step = (step & 0x0000'3FFF'0000'3FFFU) | ((step & 0x3FFF'0000'3FFF'0000U) >> 2U);
      step = (step & 0x0000'0000'0FFF'FFFFU) | ((step & 0x0FFF'FFFF'0000'0000U) >> 4U);
      at += 2 + static_cast<std::size_t>(std::countr_zero(last_bytes) / 8);
    }
    return SplitEvent{.wall_time = load_unaligned<double>(&payload[1]),
                      .step = static_cast<std::int64_t>(step),
                      .rest = {payload.data() + at, payload.size() - at}};
  }

  double wall_time;
  std::int64_t step;
  std::string_view rest;
};

class EventTemplate {
 public:
  // Takes the shape of an event, if that is just one summary of one float32. `decoded` is what the payload holds.
  void take_from(std::string_view payload, const DecodedEvent& decoded) {
    const auto event = decoded.values.size() == 1 ? SplitEvent::of(payload) : std::nullopt;
    const char* number = event && is_one_summary(event->rest) ? find_float32(decoded.values.front()) : nullptr;
    if (!event || number == nullptr || number < event->rest.data() + kWord) return;
    bytes_ = event->rest;
    number_at_ = static_cast<std::size_t>(number - event->rest.data());
  }

  [[nodiscard]] bool fits(std::string_view rest) const {
    if (rest.size() != bytes_.size() || rest.empty()) return false;
    // A word at a time, the last of which overlaps the one before. These are too short to pay for a call of memcmp.
    const auto difference_at = [&](std::size_t at) {
      return load_unaligned<std::uint64_t>(&rest[at]) ^ load_unaligned<std::uint64_t>(&bytes_[at]);
    };
    std::uint64_t difference = difference_at(number_at_ - kWord);
    for (std::size_t at = 0; at + kWord < number_at_; at += kWord) difference |= difference_at(at);
    const auto after = number_at_ + sizeof(float);
    return difference == 0 && (after == rest.size() || rest.substr(after) == std::string_view(bytes_).substr(after));
  }

  [[gnu::always_inline]] void prefetch() const { __builtin_prefetch(bytes_.data()); }

  // Of an event that fits.
  [[nodiscard]] float number_in(std::string_view rest) const { return load_unaligned<float>(&rest[number_at_]); }

 private:
  static constexpr std::size_t kWord = sizeof(std::uint64_t);

  std::string bytes_;
  std::size_t number_at_ = 0;
};

}  // namespace runboard::host

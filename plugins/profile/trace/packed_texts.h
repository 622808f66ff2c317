// Millions of JSON texts that differ mostly in their numbers. Each is kept as its numbers and a shared outline, in
// about a sixth of its size, and comes back byte for byte.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace runboard::profile {

class PackedTexts {
 public:
  PackedTexts() = default;
  // The table points into the outlines, which a move leaves in place.
  PackedTexts(PackedTexts&&) = default;  // NOLINT(performance-noexcept-move-constructor): a deque's may throw.
  PackedTexts& operator=(PackedTexts&&) = default;

  // Returns its number. `json` must be valid, and so has no byte below a tab.
  std::uint32_t add(std::string_view json);

  void append_to(std::string& out, std::uint32_t number) const;

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(places_.size()); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  struct Place {
    std::uint32_t page;
    std::uint32_t offset;
  };

  [[nodiscard]] std::uint32_t intern(std::string_view outline);

  std::deque<std::string> outlines_;
  std::unordered_map<std::string_view, std::uint32_t> outline_numbers_;
  std::vector<std::string> pages_;  // For each text, as varints: its outline's number, and its own numbers.
  std::deque<Place> places_;
  std::size_t bytes_ = 0;
  std::string outline_scratch_;
  std::string numbers_scratch_;
};

}  // namespace runboard::profile

// Puts together the graphs and tensors that one stream sends in pieces. Pieces of several may alternate.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace runboard::debugger {

struct Chunk {
  std::string_view what;  // For messages, such as "the tensor a:0".
  std::string_view id;    // The same in all chunks of one item.
  std::int64_t index;
  std::int64_t count;
  std::string_view bytes;
};

class Chunks {
 public:
  // `held` counts the unfinished bytes of all streams.
  explicit Chunks(std::atomic<std::size_t>& held) : held_(&held) {}
  Chunks(const Chunks&) = delete;
  Chunks& operator=(const Chunks&) = delete;
  ~Chunks();

  // Returns all pieces in order once this was the last to come, and otherwise none. Throws StreamError.
  [[nodiscard]] std::vector<std::string> add(const Chunk& chunk);

  // Throws StreamError if an item still lacks a piece.
  void expect_none_unfinished() const;

 private:
  struct Item {
    std::string what;
    std::int64_t count;
    std::size_t bytes = 0;
    std::map<std::int64_t, std::string> pieces{};
  };

  std::atomic<std::size_t>* held_;
  std::map<std::string, Item, std::less<>> items_;
};

}  // namespace runboard::debugger

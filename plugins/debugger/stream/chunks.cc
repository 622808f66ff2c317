#include "stream/chunks.h"

#include <utility>

#include "bounds.h"
#include "stream/stream_error.h"

namespace runboard::debugger {

Chunks::~Chunks() {
  for (const auto& [id, item] : items_) *held_ -= item.bytes;
}

std::vector<std::string> Chunks::add(const Chunk& chunk) {
  const std::string what(chunk.what);
  const auto name = "chunk " + std::to_string(chunk.index) + " of " + what;
  if (chunk.index < 0 || chunk.index >= chunk.count) {
    throw ProtocolError(name + " is not among its " + std::to_string(chunk.count) + " chunks");
  }
  if (std::cmp_greater(chunk.count, kMaxChunks)) {
    throw OverLimit(what + " claims " + std::to_string(chunk.count) + " chunks", kMaxChunks);
  }
  const auto place = items_.try_emplace(std::string(chunk.id), Item{.what = what, .count = chunk.count}).first;
  Item& item = place->second;
  if (items_.size() > kMaxUnfinishedItems) throw OverLimit("too many items lack chunks", kMaxUnfinishedItems);
  if (item.count != chunk.count) throw ProtocolError(name + " disagrees with the others on their number");
  if (item.pieces.contains(chunk.index)) throw ProtocolError(name + " came twice");

  constexpr std::size_t kOverhead = 100;
  item.bytes += chunk.bytes.size() + kOverhead;
  const std::size_t held = *held_ += chunk.bytes.size() + kOverhead;
  if (held > kMaxUnfinishedBytes) {
    throw OverLimit("too many bytes of unfinished graphs and tensors are waiting", kMaxUnfinishedBytes);
  }
  item.pieces.emplace(chunk.index, chunk.bytes);

  std::vector<std::string> pieces;
  if (std::ssize(item.pieces) < item.count) return pieces;
  for (auto& [index, piece] : item.pieces) pieces.push_back(std::move(piece));
  *held_ -= item.bytes;
  items_.erase(place);
  return pieces;
}

void Chunks::expect_none_unfinished() const {
  if (items_.empty()) return;
  const Item& item = items_.begin()->second;
  throw ProtocolError("the stream ended with " + std::to_string(item.pieces.size()) + " of the " +
                      std::to_string(item.count) + " chunks of " + item.what + "; the rest are missing");
}

}  // namespace runboard::debugger

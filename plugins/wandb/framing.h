// The records of a .wandb file. It is cut into blocks of 32 KiB, and each record into chunks that lie in one block.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace runboard::wandb {

inline constexpr std::string_view kFileStart = ":W&B\xE1\xBE";
inline constexpr std::uint64_t kFileHeaderBytes = 7;

struct RecordVisitor {
  std::function<bool(std::uint64_t offset, std::string_view record)> on_record;  // Returns whether to go on.
  std::function<void(std::uint64_t offset, std::uint64_t length, std::string_view reason)> on_damage;
};

// `bytes` lie at `offset`, where a chunk begins. Returns how many of them are done with: a record that they cut off is
// not, and all are once the visitor has had enough. Damage costs the rest of its block.
std::size_t for_each_record(std::string_view bytes, std::uint64_t offset, const RecordVisitor& visitor);

}  // namespace runboard::wandb

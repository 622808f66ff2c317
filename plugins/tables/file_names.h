// What a file's name says about the table in it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runboard/reader.h"

namespace runboard::tables {

enum class Format : std::uint8_t { kCsv, kJsonLines, kEither, kTrainerState };

// How much its contents have to prove.
enum class Trust : std::uint8_t {
  kEndingOnly,  // As with data.csv.
  kLikely,      // As with train_log.csv.
  kKnown,       // A library writes it, or the user has named it.
};

struct FileKind {
  Format format = Format::kEither;
  Trust trust = Trust::kEndingOnly;
  bool is_standard = false;  // A library writes it.
};

class FileNames {
 public:
  explicit FileNames(std::vector<std::string> patterns) : patterns_(std::move(patterns)) {}

  [[nodiscard]] std::optional<Claim> claim(const Candidate& file) const;
  // Of a file that was claimed.
  [[nodiscard]] FileKind kind_at(std::string_view path) const;

 private:
  [[nodiscard]] std::optional<FileKind> kind_of(std::string_view folder, std::string_view name) const;

  std::vector<std::string> patterns_;
};

}  // namespace runboard::tables

// An embedding's numbers, and the ways in which files hold them.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

#include "runboard/file.h"

namespace runboard::projector {

// A row for each point.
struct Matrix {
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<float> values;
};

// A matrix that lies in files as plain little-endian numbers.
struct Packed {
  struct Part {
    Path file;
    std::uint64_t offset = 0;
    std::size_t rows = 0;
  };

  std::string name;
  std::int32_t dtype = 0;
  std::size_t rows = 0;
  std::size_t columns = 0;
  std::vector<Part> parts;  // One, unless the variable is partitioned. Their rows add up.
};

// How far long work has come, from 0 to 1. Another thread reads it.
using Progress = std::atomic<double>;

// Throws if an embedding of so many numbers is beyond the limit.
void check_size(std::size_t rows, std::size_t columns);

// Throws.
[[nodiscard]] Matrix read_packed(const Packed& packed, Progress& done);

// Throws if the file is larger than `most_bytes`.
[[nodiscard]] std::string read_whole(const Path& path, std::uint64_t most_bytes);

}  // namespace runboard::projector

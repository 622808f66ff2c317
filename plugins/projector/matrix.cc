#include "matrix.h"

#include <algorithm>
#include <stdexcept>

#include "runboard/tensor.h"

namespace runboard::projector {
namespace {

constexpr std::size_t kMaxNumbers = std::size_t{1} << 30U;
constexpr std::size_t kNumbersPerRead = std::size_t{1} << 18U;

}  // namespace

void check_size(std::size_t rows, std::size_t columns) {
  if (columns == 0 || rows <= kMaxNumbers / columns) return;
  throw std::runtime_error("the embedding has " + std::to_string(rows) + " points of " + std::to_string(columns) +
                           " dimensions, and the limit is " + std::to_string(kMaxNumbers) + " numbers in all");
}

Matrix read_packed(const Packed& packed, Progress& done) {
  check_size(packed.rows, packed.columns);
  const auto width = element_size(packed.dtype);
  Matrix matrix{.rows = packed.rows, .columns = packed.columns, .values = {}};
  for (const auto& part : packed.parts) {
    const auto count = part.rows * packed.columns;
    const File file(part.file);
    const auto cut_off = [&] { return std::runtime_error(part.file.text() + " ends before the tensor does"); };
    if (const auto size = file.stamp().size; part.offset > size || count * width > size - part.offset) throw cut_off();

    matrix.values.reserve(packed.rows * packed.columns);
    for (std::size_t first = 0; first < count; first += kNumbersPerRead) {
      const auto length = std::min(kNumbersPerRead, count - first);
      const auto bytes = file.read(part.offset + (first * width), length * width);
      if (bytes.size() < length * width) throw cut_off();
      for (std::size_t at = 0; at < length; ++at) {
        matrix.values.push_back(static_cast<float>(element_to_double(packed.dtype, &bytes[at * width])));
      }
      done = static_cast<double>(matrix.values.size()) / static_cast<double>(packed.rows * packed.columns);
    }
  }
  return matrix;
}

std::string read_whole(const Path& path, std::uint64_t most_bytes) {
  return with_real_size([&] {
    const File file(path);
    const auto size = file.stamp().size;
    if (size <= most_bytes) return file.read(0, size);
    throw std::runtime_error(path.text() + " is larger than the limit of " + std::to_string(most_bytes >> 20U) +
                             " MiB");
  });
}

}  // namespace runboard::projector

#include "checkpoint.h"
#include "tests/fuzz/fuzz.h"
#include "tsv.h"

namespace runboard::fuzz {
namespace {

// TensorFlow's index, or else Keras's HDF5, as its first bytes say.
void read_checkpoint(std::string_view input) {
  const Path path = scratch_file("model.index", input);
  if (!input.starts_with("\x89HDF")) {
    std::ignore = projector::matrices_in_checkpoint(path.parent() / "model");
    return;
  }
  projector::Progress done;
  for (const auto& matrix : projector::matrices_in_hdf5(path)) std::ignore = projector::read_packed(matrix, done);
}

void read_tsv(std::string_view input) {
  const Path path = scratch_file("points.tsv", input);
  std::ignore = projector::read_metadata(path);
  projector::Progress done;
  const auto matrix = projector::read_tsv_matrix(path, done);
  require(matrix.values.size() == matrix.rows * matrix.columns, "a matrix is full");
}

}  // namespace

std::vector<Target> targets() {
  Strings tables = fixtures("tensors.tsv");
  tables.emplace_back(
      "\xFF\xFE"
      "1\0\t\0"
      "2\0\r\0\n\0",
      12);
  return {{"checkpoints", read_checkpoint, {fixtures(".index").at(0), fixtures(".h5").at(0)}},
          {"tsv", read_tsv, tables}};
}

}  // namespace runboard::fuzz

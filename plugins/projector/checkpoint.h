// The matrices in a model's saved weights. Both functions throw if the file is not what it should be.
#pragma once

#include <string>
#include <vector>

#include "matrix.h"

namespace runboard::projector {

// A TensorFlow checkpoint, as Keras 2 and tf.train write it: PREFIX.index, and PREFIX.data-*.
[[nodiscard]] std::vector<Packed> matrices_in_checkpoint(const Path& prefix);

// A .weights.h5 file, as Keras 3 writes it. A matrix is named by its path, such as "layers/embedding/vars/0".
[[nodiscard]] std::vector<Packed> matrices_in_hdf5(const Path& path);

}  // namespace runboard::projector

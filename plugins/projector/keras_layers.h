// Keras gives every Embedding layer one and the same name in the config, so only their order and their labels tell
// which matrix is whose.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "matrix.h"

namespace runboard::projector {

inline constexpr std::string_view kKerasTensorName = "layer_with_weights-0/embeddings/";

// Nothing if the file cannot be read.
using CountLines = std::function<std::optional<std::size_t>(const std::string& labels)>;

// `labels` has the metadata_path of each layer, in the config's order. Gives each its matrix, or null where the files
// do not tell.
[[nodiscard]] std::vector<const Packed*> match_keras_layers(std::span<const std::string> labels,
                                                            std::span<const Packed> matrices,
                                                            const CountLines& count_lines);

}  // namespace runboard::projector

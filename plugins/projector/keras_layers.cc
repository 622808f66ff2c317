#include "keras_layers.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "runboard/text.h"

namespace runboard::projector {
namespace {

using Matches = std::vector<const Packed*>;

bool is_named_like_embedding(const Packed& matrix) {
  const std::string_view name = matrix.name;
  return name.ends_with("/embeddings/.ATTRIBUTES/VARIABLE_VALUE") ||
         (name.find("emb") != std::string_view::npos && name.ends_with("/vars/0"));
}

// Keras 3 numbers a model's layers by class, but saves some of a subclassed model's under their attributes instead.
void match_keras_3_numbers(Matches& matches, std::span<const Packed> matrices) {
  static const RE2 numbered(R"((?:layers|_layer_checkpoint_dependencies)[/\\]embedding(?:_(\d+))?/vars/0)");
  static const RE2 of_any_class(R"((?:layers|_layer_checkpoint_dependencies)[/\\]\w*embedding\w*/vars/0)");
  Matches found(matches.size());
  for (const Packed& matrix : matrices) {
    if (std::string digits; RE2::FullMatch(matrix.name, numbered, &digits)) {
      const auto place = parse_number<std::size_t>(digits).value_or(0);
      if (place < found.size()) found[place] = &matrix;
    } else if (RE2::FullMatch(matrix.name, of_any_class)) {
      return;  // A subclass is in the config too, but is numbered apart.
    }
  }
  matches = found;
}

// Keras 2 numbers all layers that have weights, unless the model is subclassed.
void match_keras_2_numbers(Matches& matches, std::span<const Packed> matrices) {
  static const RE2 numbered(R"(layer_with_weights-(\d+)/embeddings/\.ATTRIBUTES/VARIABLE_VALUE)");
  std::map<std::size_t, const Packed*> found;
  for (const Packed& matrix : matrices) {
    if (std::size_t place = 0; RE2::FullMatch(matrix.name, numbered, &place)) found[place] = &matrix;
  }
  if (found.size() == matches.size()) std::ranges::copy(found | std::views::values, matches.begin());
}

Matches unmatched(const Matches& matches, std::span<const Packed> matrices, const auto& is_wanted) {
  Matches left;
  for (const Packed& matrix : matrices) {
    if (std::ranges::count(matches, &matrix) == 0 && is_wanted(matrix)) left.push_back(&matrix);
  }
  return left;
}

// If the layers that are left all have the same labels, it does not matter which gets which matrix.
void match_by_elimination(Matches& matches, std::span<const std::string> labels, std::span<const Packed> matrices) {
  std::vector<std::size_t> layers;
  for (std::size_t layer = 0; layer < matches.size(); ++layer) {
    if (matches[layer] == nullptr) layers.push_back(layer);
  }
  const Matches left = unmatched(matches, matrices, is_named_like_embedding);
  const auto has_same_labels = [&](std::size_t layer) { return labels[layer] == labels[layers.front()]; };
  if (left.size() != layers.size() || !std::ranges::all_of(layers, has_same_labels)) return;
  for (std::size_t index = 0; index < layers.size(); ++index) matches[layers[index]] = left[index];
}

void match_by_size(Matches& matches, std::span<const std::string> labels, std::span<const Packed> matrices,
                   const CountLines& count_lines) {
  std::vector<Matches> fitting(matches.size());
  std::map<const Packed*, std::size_t> claims;
  for (std::size_t layer = 0; layer < matches.size(); ++layer) {
    const auto lines = matches[layer] == nullptr ? count_lines(labels[layer]) : std::nullopt;
    // One line may be the headings.
    const auto fits = [&](const Packed& matrix) { return lines == matrix.rows || lines == matrix.rows + 1; };
    fitting[layer] = unmatched(matches, matrices, fits);
    for (const Packed* matrix : fitting[layer]) ++claims[matrix];
  }
  for (std::size_t layer = 0; layer < matches.size(); ++layer) {
    if (fitting[layer].size() == 1 && claims[fitting[layer].front()] == 1) matches[layer] = fitting[layer].front();
  }
}

}  // namespace

Matches match_keras_layers(std::span<const std::string> labels, std::span<const Packed> matrices,
                           const CountLines& count_lines) {
  Matches matches(labels.size());
  match_keras_3_numbers(matches, matrices);
  match_keras_2_numbers(matches, matrices);
  match_by_size(matches, labels, matrices, count_lines);
  match_by_elimination(matches, labels, matrices);
  return matches;
}

}  // namespace runboard::projector

#include "catalog.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <tuple>

#include "checkpoint.h"
#include "keras_layers.h"
#include "runboard/http.h"
#include "runboard/proto/projector.pb.h"
#include "runboard/text_proto.h"
#include "tsv.h"

namespace runboard::projector {
namespace {

constexpr std::string_view kIndexSuffix = ".index";
constexpr std::string_view kKerasPrefix = "keras_embedding.ckpt-", kKerasSuffix = ".weights.h5";
constexpr std::uint64_t kMaxConfigBytes = std::uint64_t{16} << 20U;
constexpr int kMaxConfigNesting = 16;

template <typename Message>
Message parse_text(const Path& path) {
  Message message;
  if (const auto fault = parse_text_proto(read_whole(path, kMaxConfigBytes), kMaxConfigNesting, message)) {
    throw std::runtime_error(path.text() + ", " + *fault);
  }
  return message;
}

Embedding declared(const proto::ProjectorConfig::Embedding& entry) {
  const auto& cell = entry.sprite().single_image_dim();
  return {.name = entry.tensor_name().empty() ? entry.tensor_path() : entry.tensor_name(),
          .tensor_path = entry.tensor_path(),
          .metadata_path = entry.metadata_path(),
          .bookmarks_path = entry.bookmarks_path(),
          .sprite_path = entry.sprite().image_path(),
          .sprite_cell = {cell.begin(), cell.end()},
          .declared_shape = {entry.tensor_shape().begin(), entry.tensor_shape().end()}};
}

bool is_keras_layer(const Embedding& embedding) {
  return embedding.tensor_path.empty() && embedding.name.starts_with(kKerasTensorName);
}

// PyTorch appends to the config, so a step that is logged again is there twice.
void drop_repeated(std::vector<Embedding>& embeddings) {
  std::set<std::string> names;
  std::erase_if(embeddings, [&](const Embedding& embedding) { return !names.insert(embedding.name).second; });
}

std::optional<Path> newest_checkpoint_in(const Path& folder) {
  if (is_file(folder / kStateFile)) {
    const auto state = parse_text<proto::CheckpointState>(locate(folder, kStateFile));
    return locate(folder, state.model_checkpoint_path() + std::string(kIndexSuffix));
  }
  std::pair<std::uint64_t, std::string> newest;
  for (const FolderEntry& entry : folder.list()) {
    const std::string& name = entry.name;
    if (!name.starts_with(kKerasPrefix) || !name.ends_with(kKerasSuffix)) continue;
    const auto epoch = name.substr(kKerasPrefix.size(), name.size() - kKerasPrefix.size() - kKerasSuffix.size());
    newest = std::max(newest, {parse_number<std::uint64_t>(epoch).value_or(0), name});
  }
  return newest.second.empty() ? std::nullopt : std::optional(locate(folder, newest.second));
}

}  // namespace

Path Folder::locate(const std::string& written) const { return projector::locate(path_, written); }

// Takes the layers' matrices out of `matrices`. A layer whose matrix is not known is dropped, since no labels are
// better than another layer's. Returns whether any labels were.
bool Folder::assign_keras_layers(std::vector<Embedding>& embeddings, std::vector<Packed>& matrices) const {
  std::vector<std::string> labels;
  for (const Embedding& layer : embeddings | std::views::filter(is_keras_layer)) labels.push_back(layer.metadata_path);
  const auto matches = match_keras_layers(labels, matrices, [this](const std::string& written) {
    return if_readable([&] { return read_metadata(locate(written)).line_count; });
  });
  bool has_lost_labels = false;
  std::set<std::string> taken;
  for (auto match = matches.begin(); Embedding & layer : embeddings) {
    if (!is_keras_layer(layer)) continue;
    const Packed* matrix = *match;
    ++match;
    if (matrix != nullptr) {
      layer.name = *taken.insert(matrix->name).first;
      layer.saved = *matrix;
    } else if (!layer.metadata_path.empty()) {
      has_lost_labels = true;
    }
  }
  std::erase_if(embeddings, [](const Embedding& embedding) { return is_keras_layer(embedding) && !embedding.saved; });
  std::erase_if(matrices, [&](const Packed& matrix) { return taken.contains(matrix.name); });
  return has_lost_labels;
}

// Gives each embedding without a file its matrix, and adds the other matrices as embeddings of their own.
void Folder::add_saved(Contents& contents, std::vector<Packed> matrices) const {
  std::erase_if(matrices, [](const Packed& matrix) {
    return matrix.name.starts_with("optimizer/") || matrix.name.find("/.OPTIMIZER_SLOT/") != std::string::npos;
  });
  // Shorter first, so that layer 10 comes after layer 9.
  std::ranges::sort(matrices, {}, [](const Packed& matrix) { return std::tuple(matrix.name.size(), matrix.name); });
  for (Embedding& embedding : contents.embeddings) {
    if (!embedding.tensor_path.empty() || is_keras_layer(embedding)) continue;
    const auto name = embedding.name.substr(0, embedding.name.rfind(':'));  // TensorFlow 1 adds an output's number.
    const auto found = std::ranges::find(matrices, name, &Packed::name);
    if (found == matrices.end()) {
      embedding.fault = contents.checkpoint + " has no whole matrix named " + in_quotes(name);
      continue;
    }
    embedding.saved = std::move(*found);
    matrices.erase(found);
  }
  const bool has_lost_labels = assign_keras_layers(contents.embeddings, matrices);
  for (const Packed& matrix : matrices) {
    contents.embeddings.push_back({.name = matrix.name, .saved = matrix, .may_have_lost_labels = has_lost_labels});
  }
}

std::optional<Path> Folder::find_checkpoint(const std::string& named, bool has_config) const {
  if (!named.empty()) return locate(named.ends_with(".h5") ? named : named + std::string(kIndexSuffix));
  auto found = newest_checkpoint_in(path_);
  if (!found && has_config) found = newest_checkpoint_in(path_ / kKerasFolder);
  if (!found && has_config) found = newest_checkpoint_in(resolve(path_, ".."));
  return found;
}

Folder::Contents Folder::read() const {
  const bool has_config = is_file(path_ / kConfigFile);
  const auto config = has_config ? parse_text<proto::ProjectorConfig>(locate(kConfigFile)) : proto::ProjectorConfig();
  Contents contents;
  for (const auto& entry : config.embeddings()) contents.embeddings.push_back(declared(entry));
  try {
    const auto found = find_checkpoint(config.model_checkpoint_path(), has_config);
    if (!found) throw NotFound("it has no tensor_path, and there is no checkpoint in " + path_.text());
    auto& checkpoint = contents.checkpoint = found->text();
    const bool is_index = checkpoint.ends_with(kIndexSuffix);
    if (is_index) checkpoint.resize(checkpoint.size() - kIndexSuffix.size());
    add_saved(contents, is_index ? matrices_in_checkpoint(found->beside(checkpoint)) : matrices_in_hdf5(*found));
  } catch (const std::runtime_error& error) {
    if (contents.embeddings.empty()) throw;
    for (Embedding& embedding : contents.embeddings) embedding.fault = error.what();
  }
  drop_repeated(contents.embeddings);
  return contents;
}

}  // namespace runboard::projector

#include "catalog.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "checkpoint.h"
#include "runboard/http.h"
#include "runboard/proto/projector.pb.h"
#include "runboard/text_proto.h"

namespace runboard::projector {
namespace {

constexpr std::string_view kIndexSuffix = ".index";
constexpr std::string_view kKerasPrefix = "keras_embedding.ckpt-", kKerasSuffix = ".weights.h5";
constexpr std::string_view kKerasTensorName = "layer_with_weights-0/embeddings/";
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

// Keras gives every Embedding layer one and the same name in the config, wherever the layer stands.
bool is_keras_embedding(const Packed& matrix) {
  const std::string_view name = matrix.name;
  return name.ends_with("/embeddings/.ATTRIBUTES/VARIABLE_VALUE") ||
         (name.find("embedding") != std::string_view::npos && name.ends_with("/vars/0"));
}

// Gives each embedding without a file its matrix, and adds the other matrices as embeddings of their own.
void add_saved(Folder::Contents& contents, std::vector<Packed> matrices) {
  std::erase_if(matrices, [](const Packed& matrix) {
    return matrix.name.starts_with("optimizer/") || matrix.name.find("/.OPTIMIZER_SLOT/") != std::string::npos;
  });
  // Shorter first, so that layer 10 comes after layer 9.
  std::ranges::sort(matrices, {}, [](const Packed& matrix) { return std::tuple(matrix.name.size(), matrix.name); });
  for (Embedding& embedding : contents.embeddings) {
    if (!embedding.tensor_path.empty()) continue;
    const auto name = embedding.name.substr(0, embedding.name.rfind(':'));  // TensorFlow 1 adds an output's number.
    const bool is_from_keras = name.starts_with(kKerasTensorName);
    const auto found = std::ranges::find_if(matrices, [&](const Packed& matrix) {
      return is_from_keras ? is_keras_embedding(matrix) : matrix.name == name;
    });
    if (found == matrices.end()) {
      embedding.fault = contents.checkpoint + " has no whole matrix named " + in_quotes(name);
      continue;
    }
    if (is_from_keras) embedding.name = found->name;
    embedding.saved = std::move(*found);
    matrices.erase(found);
  }
  for (const Packed& matrix : matrices) contents.embeddings.push_back({.name = matrix.name, .saved = matrix});
}

// PyTorch appends to the config, so a step that is logged again is there twice.
void drop_repeated(std::vector<Embedding>& embeddings) {
  std::set<std::string> names;
  std::erase_if(embeddings, [&](const Embedding& embedding) { return !names.insert(embedding.name).second; });
}

}  // namespace

Path Folder::locate(const std::string& written) const { return confinement_.locate(path_, written); }

std::optional<Path> Folder::newest_checkpoint_in(const Path& folder) const {
  if (is_file(folder / kStateFile)) {
    const auto state = parse_text<proto::CheckpointState>(confinement_.locate(folder, kStateFile));
    return confinement_.locate(folder, state.model_checkpoint_path() + std::string(kIndexSuffix));
  }
  std::pair<std::uint64_t, std::string> newest;
  for (const FolderEntry& entry : folder.list()) {
    const std::string& name = entry.name;
    if (!name.starts_with(kKerasPrefix) || !name.ends_with(kKerasSuffix)) continue;
    const auto epoch = name.substr(kKerasPrefix.size(), name.size() - kKerasPrefix.size() - kKerasSuffix.size());
    newest = std::max(newest, {parse_number<std::uint64_t>(epoch).value_or(0), name});
  }
  return newest.second.empty() ? std::nullopt : std::optional(confinement_.locate(folder, newest.second));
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

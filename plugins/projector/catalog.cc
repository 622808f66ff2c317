#include "catalog.h"

#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "checkpoint.h"
#include "runboard/http.h"
#include "runboard/proto/projector.pb.h"

namespace runboard::projector {
namespace {

namespace fs = std::filesystem;

constexpr const char* kConfigFile = "projector_config.pbtxt";
constexpr const char* kStateFile = "checkpoint";
constexpr const char* kKerasFolder = "train";
constexpr std::string_view kIndexSuffix = ".index";
constexpr std::string_view kKerasPrefix = "keras_embedding.ckpt-", kKerasSuffix = ".weights.h5";
constexpr std::string_view kKerasTensorName = "layer_with_weights-0/embeddings/";
constexpr std::uint64_t kMaxConfigBytes = std::uint64_t{16} << 20U;

bool is_file(const fs::path& path) {
  std::error_code absent;
  return fs::is_regular_file(path, absent);
}

bool is_within(const fs::path& path, const fs::path& folder) {
  std::error_code absent;
  const auto real = fs::canonical(folder, absent);
  return !absent && std::ranges::mismatch(real, path).in1 == real.end();
}

template <typename Message>
Message parse_text(const std::string& path) {
  // NOLINTBEGIN(readability-identifier-naming): protobuf's names.
  struct FirstError : google::protobuf::io::ErrorCollector {
    void AddError(int line, int /*column*/, const std::string& message) override {
      if (text.empty()) text = ", line " + std::to_string(line + 1) + ": " + message;
    }
    std::string text;
  } error;
  // NOLINTEND(readability-identifier-naming)
  google::protobuf::TextFormat::Parser parser;
  parser.AllowUnknownField(true);
  parser.SetRecursionLimit(16);
  parser.RecordErrorsTo(&error);
  auto text = read_whole(path, kMaxConfigBytes);
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  Message message;
  if (!parser.ParseFromString(text, &message)) throw std::runtime_error(path + error.text);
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

// Absolute, and with no slash at the end.
fs::path normal(const fs::path& folder) { return (fs::absolute(folder) / "").lexically_normal().parent_path(); }

std::string parent_name(std::string_view run) {
  const auto slash = run.rfind('/');
  return std::string(slash == std::string_view::npos ? "." : run.substr(0, slash));
}

}  // namespace

std::string Folder::locate(const std::string& written) const { return locate_from(path_, written); }

std::string Folder::locate_from(const fs::path& folder, const std::string& written) const {
  std::error_code unknown;
  const auto is_allowed = [&](const fs::path& path) {
    const auto real = fs::weakly_canonical(path, unknown);
    return bounds_.empty() ||
           std::ranges::any_of(bounds_, [&](const fs::path& bound) { return is_within(real, bound); });
  };
  const fs::path path = folder / written;
  if (is_allowed(path) && is_file(path)) return path;
  // Programs write paths from their own working directory, and logs get moved. The file then lies beside the config.
  const fs::path beside = folder / path.filename();
  if (!is_file(path) && is_allowed(beside) && is_file(beside)) return beside;
  if (is_allowed(path)) throw NotFound("there is no file " + path.string());
  throw HttpError(
      403, path.string() + " is outside the log directory. Move it in, or start runboard with --" + kAnyPath.name);
}

std::string Folder::newest_checkpoint_in(const fs::path& folder) const {
  if (is_file(folder / kStateFile)) {
    const auto state = parse_text<proto::CheckpointState>(locate_from(folder, kStateFile));
    return locate_from(folder, state.model_checkpoint_path() + std::string(kIndexSuffix));
  }
  std::pair<std::uint64_t, std::string> newest;
  std::error_code absent;
  for (const auto& entry : fs::directory_iterator(folder, absent)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(kKerasPrefix) || !name.ends_with(kKerasSuffix)) continue;
    const auto epoch = name.substr(kKerasPrefix.size(), name.size() - kKerasPrefix.size() - kKerasSuffix.size());
    newest = std::max(newest, {parse_number<std::uint64_t>(epoch).value_or(0), name});
  }
  return newest.second.empty() ? "" : locate_from(folder, newest.second);
}

std::string Folder::find_checkpoint(const std::string& named, bool has_config) const {
  if (!named.empty()) return locate(named.ends_with(".h5") ? named : named + std::string(kIndexSuffix));
  auto found = newest_checkpoint_in(path_);
  if (found.empty() && has_config) found = newest_checkpoint_in(path_ / kKerasFolder);
  if (found.empty() && has_config) found = newest_checkpoint_in(path_ / "..");
  return found;
}

Folder::Contents Folder::read() const {
  const bool has_config = is_file(path_ / kConfigFile);
  const auto config = has_config ? parse_text<proto::ProjectorConfig>(locate(kConfigFile)) : proto::ProjectorConfig();
  Contents contents;
  for (const auto& entry : config.embeddings()) contents.embeddings.push_back(declared(entry));
  try {
    auto& checkpoint = contents.checkpoint = find_checkpoint(config.model_checkpoint_path(), has_config);
    if (checkpoint.empty()) throw NotFound("it has no tensor_path, and there is no checkpoint in " + path_.string());
    const bool is_index = checkpoint.ends_with(kIndexSuffix);
    if (is_index) checkpoint.resize(checkpoint.size() - kIndexSuffix.size());
    add_saved(contents, is_index ? matrices_in_checkpoint(checkpoint) : matrices_in_hdf5(checkpoint));
  } catch (const std::runtime_error& error) {
    if (contents.embeddings.empty()) throw;
    for (Embedding& embedding : contents.embeddings) embedding.fault = error.what();
  }
  drop_repeated(contents.embeddings);
  return contents;
}

std::map<std::string, Folder> find_folders(const Host& host) {
  std::vector<fs::path> roots;
  for (const auto& root : host.roots()) roots.push_back(normal(view(root.value)));
  const auto snapshot = host.snapshot();
  std::map<fs::path, std::string> names;
  for (const Run& run : snapshot.runs()) {
    const auto path = normal(run.directory);
    names[path] = run.name;
    const bool is_from_keras = path.filename() == kKerasFolder && std::ranges::count(roots, path) == 0;
    if (is_from_keras) names.emplace(path.parent_path(), parent_name(run.name));
  }
  for (const auto& root : host.roots())
    names.emplace(normal(view(root.value)), root.name.size == 0 ? "." : view(root.name));

  std::map<std::string, Folder> folders;
  for (const auto& [path, name] : names) {
    const bool serves_config_above = names.contains(path.parent_path()) && path.filename() == kKerasFolder &&
                                     is_file(path.parent_path() / kConfigFile);
    if (!is_file(path / kConfigFile) && (serves_config_above || !is_file(path / kStateFile))) continue;
    // A run may be a link to a folder elsewhere.
    auto bounds = roots;
    bounds.push_back(path);
    folders.emplace(name, Folder(path, host.flag(kAnyPath) ? std::vector<fs::path>() : std::move(bounds)));
  }
  return folders;
}

}  // namespace runboard::projector

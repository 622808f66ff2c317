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

bool is_file(const Path& path) { return path.stamp().has_value(); }

// As the file system would take `written` in that folder.
Path resolve(const Path& folder, const std::string& written) {
  if (folder.remote() == nullptr) return Path(fs::path(folder.text()) / written);
  if (is_url(written) || written.starts_with('/')) return folder.beside(written);
  Path path = folder;
  for (const auto part : split(written, '/')) {
    if (part != ".") path = part == ".." ? path.parent() : path / part;
  }
  return path;
}

bool is_within(const fs::path& path, const fs::path& folder) {
  std::error_code absent;
  const auto real = fs::canonical(folder, absent);
  return !absent && std::ranges::mismatch(real, path).in1 == real.end();
}

template <typename Message>
Message parse_text(const Path& path) {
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
  if (!parser.ParseFromString(text, &message)) throw std::runtime_error(path.text() + error.text);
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
Path normal(const Path& folder) {
  if (folder.remote() != nullptr) return folder;
  return Path((fs::absolute(folder.text()) / "").lexically_normal().parent_path());
}

std::string parent_name(std::string_view run) {
  const auto slash = run.rfind('/');
  return std::string(slash == std::string_view::npos ? "." : run.substr(0, slash));
}

}  // namespace

Path Folder::locate(const std::string& written) const { return locate_from(path_, written); }

Path Folder::locate_from(const Path& folder, const std::string& written) const {
  std::error_code unknown;
  const auto is_allowed = [&](const Path& path) {
    if (bounds_.empty() || path.remote() != nullptr) return true;
    const auto real = fs::weakly_canonical(path.text(), unknown);
    return std::ranges::any_of(bounds_, [&](const fs::path& bound) { return is_within(real, bound); });
  };
  Path path = resolve(folder, written);
  if (is_allowed(path) && is_file(path)) return path;
  // Programs write paths from their own working directory, and logs get moved. The file then lies beside the config.
  Path beside = folder / path.name();
  if (!is_file(path) && is_allowed(beside) && is_file(beside)) return beside;
  if (is_allowed(path)) throw NotFound("there is no file " + path.text());
  throw HttpError(403,
                  path.text() + " is outside the log directory. Move it in, or start runboard with --" + kAnyPath.name);
}

std::optional<Path> Folder::newest_checkpoint_in(const Path& folder) const {
  if (is_file(folder / kStateFile)) {
    const auto state = parse_text<proto::CheckpointState>(locate_from(folder, kStateFile));
    return locate_from(folder, state.model_checkpoint_path() + std::string(kIndexSuffix));
  }
  std::pair<std::uint64_t, std::string> newest;
  for (const FolderEntry& entry : folder.list()) {
    const std::string& name = entry.name;
    if (!name.starts_with(kKerasPrefix) || !name.ends_with(kKerasSuffix)) continue;
    const auto epoch = name.substr(kKerasPrefix.size(), name.size() - kKerasPrefix.size() - kKerasSuffix.size());
    newest = std::max(newest, {parse_number<std::uint64_t>(epoch).value_or(0), name});
  }
  return newest.second.empty() ? std::nullopt : std::optional(locate_from(folder, newest.second));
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

std::map<std::string, Folder> find_folders(const Host& host) {
  const auto directories = host.log_directories();
  std::vector<fs::path> roots;
  for (const LogDirectory& root : directories) roots.emplace_back(normal(root.path).text());
  const auto snapshot = host.snapshot();
  std::map<Path, std::string> names;
  for (const Run& run : snapshot.runs()) {
    if (run.directory.empty()) continue;
    const auto path = normal(host.path(run.directory));
    names[path] = run.name;
    const bool is_from_keras = path.name() == kKerasFolder && std::ranges::count(roots, fs::path(path.text())) == 0;
    if (is_from_keras) names.emplace(path.parent(), parent_name(run.name));
  }
  for (const LogDirectory& root : directories)
    names.emplace(normal(root.path), root.prefix.empty() ? "." : root.prefix);

  std::map<std::string, Folder> folders;
  for (const auto& [path, name] : names) {
    const bool serves_config_above =
        names.contains(path.parent()) && path.name() == kKerasFolder && is_file(path.parent() / kConfigFile);
    if (!is_file(path / kConfigFile) && (serves_config_above || !is_file(path / kStateFile))) continue;
    // A run may be a link to a folder elsewhere.
    auto bounds = roots;
    bounds.emplace_back(path.text());
    folders.emplace(name, Folder(path, host.flag(kAnyPath) ? std::vector<fs::path>() : std::move(bounds)));
  }
  return folders;
}

}  // namespace runboard::projector

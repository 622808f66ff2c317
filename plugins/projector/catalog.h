// Which embeddings a folder has, and where their files lie. They are not in event files: a folder has a
// projector_config.pbtxt, a checkpoint, or both.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "config_paths.h"
#include "matrix.h"

namespace runboard::projector {

inline constexpr const char* kConfigFile = "projector_config.pbtxt";
inline constexpr const char* kStateFile = "checkpoint";
inline constexpr const char* kKerasFolder = "train";

// Paths are as the config has them, and empty where it has none.
struct Embedding {
  std::string name;
  std::string tensor_path{};
  std::string metadata_path{};
  std::string bookmarks_path{};
  std::string sprite_path{};
  std::vector<std::uint32_t> sprite_cell{};
  std::vector<std::uint32_t> declared_shape{};
  std::optional<Packed> saved{};      // Its place in the checkpoint.
  std::string fault{};                // Why it has neither that nor a tensor_path.
  bool may_have_lost_labels = false;  // The config has labels that could not be matched with a matrix.
};

// Nothing if it cannot be read. The route that serves it says why.
auto if_readable(const auto& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

class Folder {
 public:
  explicit Folder(Path path) : path_(std::move(path)) {}

  struct Contents {
    std::string checkpoint;
    std::vector<Embedding> embeddings;
  };

  // Throws if the config cannot be read.
  [[nodiscard]] Contents read() const;

  // The file that the config means by this path. Throws if there is none, or if it is out of bounds.
  [[nodiscard]] Path locate(const std::string& written) const;

 private:
  [[nodiscard]] bool assign_keras_layers(std::vector<Embedding>& embeddings, std::vector<Packed>& matrices) const;
  void add_saved(Contents& contents, std::vector<Packed> matrices) const;
  [[nodiscard]] std::optional<Path> find_checkpoint(const std::string& named, bool has_config) const;

  Path path_;
};

}  // namespace runboard::projector

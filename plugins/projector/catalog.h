// Which embeddings a folder has, and where their files lie. They are not in event files: a folder has a
// projector_config.pbtxt, a checkpoint, or both.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "confinement.h"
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
  std::optional<Packed> saved{};  // Its place in the checkpoint.
  std::string fault{};            // Why it has neither that nor a tensor_path.
};

class Folder {
 public:
  Folder(Path path, Confinement confinement) : path_(std::move(path)), confinement_(std::move(confinement)) {}

  struct Contents {
    std::string checkpoint;
    std::vector<Embedding> embeddings;
  };

  // Throws if the config cannot be read.
  [[nodiscard]] Contents read() const;

  // The file that the config means by this path. Throws if there is none, or if it is out of bounds.
  [[nodiscard]] Path locate(const std::string& written) const;

 private:
  [[nodiscard]] std::optional<Path> newest_checkpoint_in(const Path& folder) const;
  [[nodiscard]] std::optional<Path> find_checkpoint(const std::string& named, bool has_config) const;

  Path path_;
  Confinement confinement_;
};

}  // namespace runboard::projector

// Which embeddings there are, and where their files lie. They are not in event files: a folder has a
// projector_config.pbtxt, a checkpoint, or both.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "matrix.h"
#include "runboard/host.h"

namespace runboard::projector {

inline constexpr Flag<bool> kAnyPath{.name = "projector_allow_outside_paths",
                                     .default_value = "false",
                                     .help =
                                         "Let projector_config.pbtxt name files outside the log directory, which "
                                         "anyone who can open the page then reads."};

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
  // `bounds` are the folders that its files may lie in. With none, they may lie anywhere. Those of a URL
  // are always in a log directory, since the host reads no others.
  Folder(Path path, std::vector<std::filesystem::path> bounds) : path_(std::move(path)), bounds_(std::move(bounds)) {}

  struct Contents {
    std::string checkpoint;
    std::vector<Embedding> embeddings;
  };

  // Throws if the config cannot be read.
  [[nodiscard]] Contents read() const;

  // The file that the config means by this path. Throws if there is none, or if it is out of bounds.
  [[nodiscard]] Path locate(const std::string& written) const;

 private:
  [[nodiscard]] Path locate_from(const Path& folder, const std::string& written) const;
  [[nodiscard]] std::optional<Path> newest_checkpoint_in(const Path& folder) const;
  [[nodiscard]] std::optional<Path> find_checkpoint(const std::string& named, bool has_config) const;

  Path path_;
  std::vector<std::filesystem::path> bounds_;
};

// By run name. It looks in each log directory, each run, and the folder above each run, where Keras puts its config.
[[nodiscard]] std::map<std::string, Folder> find_folders(const Host& host);

}  // namespace runboard::projector

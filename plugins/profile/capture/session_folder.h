// The folder of one capture. It exists only once a file is in it, since even an empty one would be listed as a run.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "capture/address.h"

namespace runboard::profile {

class SessionFolder {
 public:
  // Takes a name from the clock that no folder has, and no other capture of this process.
  explicit SessionFolder(const std::filesystem::path& logdir);

  // Absolute, since a trainer may write there.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  // `suffix` is a plain name, such as "xplane.pb".
  [[nodiscard]] bool has(const Address& worker, std::string_view suffix) const;
  // Readers see all of the file or none. Throws std::system_error.
  void save(const Address& worker, std::string_view suffix, std::string_view bytes) const;
  // Removes the worker's files, whoever wrote them, and the folder if that leaves it empty.
  void discard(const Address& worker) const;

 private:
  [[nodiscard]] std::filesystem::path file_of(const Address& worker, std::string_view suffix) const;

  std::filesystem::path path_;
};

}  // namespace runboard::profile

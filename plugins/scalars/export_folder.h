// The folder that exported pictures and sounds go to. Names from the logs cannot lead out of it, nor can links in it,
// and no file in it is overwritten.
#pragma once

#include <string>
#include <string_view>

#include "runboard/detail/file_descriptor.h"

namespace runboard::scalars {

// Every method throws std::system_error.
class ExportFolder {
 public:
  // Makes the folder if there is none.
  explicit ExportFolder(std::string path);

  // Writes RUN/TAG/STEM.EXTENSION, and returns that path. Where the name is taken by other bytes, it gets a number.
  [[nodiscard]] std::string save(std::string_view run, std::string_view tag, const std::string& stem,
                                 std::string_view extension, std::string_view bytes) const;

 private:
  [[noreturn]] void fail(const std::string& name) const;
  [[nodiscard]] Descriptor enter(const Descriptor& parent, const std::string& name) const;

  std::string path_;
  Descriptor folder_;
};

}  // namespace runboard::scalars

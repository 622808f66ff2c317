// What lets runboard take the place of the program `tensorboard`, for scripts and notebooks that start that.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "host/flags/options.h"
#include "runboard/detail/file_descriptor.h"

namespace runboard::host {

// The release whose flags and routes runboard has.
inline constexpr std::string_view kTensorBoardVersion = "2.20.0";

struct Invocation {
  [[nodiscard]] bool is_named_tensorboard() const;
  // Under that name, or as the program that $TENSORBOARD_BINARY names.
  [[nodiscard]] bool stands_in() const;

  std::string program;
  std::vector<std::string> arguments;
};

// Whether the environment is that of a hosted notebook, whose proxy passes on host names that cannot be known.
[[nodiscard]] bool has_notebook_proxy();

// The file by which `%tensorboard` finds a running server. It exists for as long as this object does.
class InfoFile {
 public:
  // If it cannot be written, that is only worth a warning, and only to a notebook.
  InfoFile(const Invocation& invocation, const Options& options, std::uint16_t port, std::string_view database);
  InfoFile(const InfoFile&) = delete;
  InfoFile& operator=(const InfoFile&) = delete;
  ~InfoFile();

 private:
  void remove_when_killed();

  std::filesystem::path path_;
  Descriptor lifeline_;  // A helper waits for this pipe to close.
};

}  // namespace runboard::host

// The state as its file has it, which other servers may change too. Any thread may call it.
#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "runboard/detail/durable_file.h"
#include "state.h"

namespace runboard::workspace {

class StateFile {
 public:
  struct Contents {
    State state;
    std::string fault;  // A sentence, if the file cannot be read. It is then never written.
    std::uint64_t revision = 0;
  };

  // An empty path keeps nothing. A new file gets `mode`.
  StateFile(std::filesystem::path path, mode_t mode) : file_(std::move(path)), mode_(mode) {}

  [[nodiscard]] const std::filesystem::path& path() const { return file_.path(); }
  // Looks at the file again.
  [[nodiscard]] std::shared_ptr<const Contents> current();
  // Returns once the change is on the disk. Throws std::runtime_error.
  void change(const std::function<void(State&)>& apply);

 private:
  [[nodiscard]] std::shared_ptr<const Contents> read(std::uint64_t revision) const;

  detail::DurableFile file_;
  mode_t mode_;
  std::mutex mutex_;
  std::optional<FileStamp> stamp_;
  std::shared_ptr<const Contents> contents_;
};

}  // namespace runboard::workspace
